// What to tell the user of malformed JSON.
import { quote } from "../../../base/errors.ts";
import { formatBytes, formatCount, KIB } from "../../../base/sizes.ts";
import { errorAt, excerptAt, readBytes, type RowFile } from "../fields/input.ts";
import { type BadRow, LONGEST_ROW, TOO_LONG } from "../fields/windows.ts";
import { MOST_FIELDS } from "./shapes.ts";

const AS_TEXT =
  'Read the column that has them as text, with { dtypes: { name: "string" } }, or leave it out with columns.';

export const TOO_MANY_FIELDS = `the records have more than the limit of ${formatCount(MOST_FIELDS)} fields. Choose some with columns.`;

// These two are in the order of `Fault` in assembly/tokens.ts.
const MALFORMED = [
  'a record must be an object, such as {"id": 1}',
  "a value is expected",
  "a name in double quotes is expected",
  "a colon is expected",
  "a comma or a closing bracket is expected",
  "a string is not closed, or has a control character that is not escaped",
  "a backslash begins no escape that JSON has",
  "a number is malformed",
  "the line goes on after its record",
];
const FATAL = [
  "the file ends inside a record or an array, so it may have been cut short.",
  "values are nested deeper than the limit of 64.",
  TOO_MANY_FIELDS,
  `the record has more than the limit of 10,000,000 values, counting absent fields. ${AS_TEXT}`,
];

export function canSkip(file: RowFile, { fault }: BadRow): boolean {
  return !file.isIndivisible && fault < MALFORMED.length;
}

export async function badRecordError(file: RowFile, row: BadRow): Promise<Error> {
  const { position, fault } = row;
  if (fault === TOO_LONG) {
    const advice = "A file should have a record on each line, or one array of records with no object around it.";
    return errorAt(file, position, `the record is longer than the limit of ${formatBytes(LONGEST_ROW)}. ${advice}`);
  }
  if (fault >= MALFORMED.length) return errorAt(file, position, FATAL[fault - MALFORMED.length]);
  const rest = await excerptAt(file, position);
  const habit = await habitAt(file, position, rest);
  if (habit) return errorAt(file, position, `JSON allows no ${habit}, at ${quote(rest)}. Remove it.`);
  const place = rest === "" ? "the end of the line" : quote(rest);
  const advice = canSkip(file, row) ? '; { onBadLines: "skip" } leaves such lines out' : "";
  return errorAt(file, position, `${MALFORMED[fault]}, at ${place}. Mend it${advice}.`);
}

/** What people and other languages put into JSON, if that is the fault. */
async function habitAt(file: RowFile, position: number, rest: string): Promise<string | undefined> {
  if (/^(\/[/*]|#)/.test(rest)) return "comment";
  if (rest.startsWith("```")) return "Markdown fence";
  const from = Math.max(0, position - KIB);
  const before = (await readBytes(file, from, position - from)).toString().trimEnd();
  return before.endsWith(",") && /^[\]}]/.test(rest) ? "comma before a closing bracket" : undefined;
}
