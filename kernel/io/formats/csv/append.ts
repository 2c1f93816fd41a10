// Rows that are appended are formatted as the old ones are, so that neither changes how the others are read.
import { DaskError, quote } from "../../../base/errors.ts";
import { KIB } from "../../../base/sizes.ts";
import { fieldNames } from "../../../frame/plan/schema.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import type { Field, Schema } from "../../../values/types.ts";
import type { StoredFile } from "../../storage/storage.ts";
import { type CandidateType, datePattern } from "../fields/candidate-types.ts";
import { asTextFiles, checkAppendable, readBytes } from "../fields/input.ts";
import { TypeChooser } from "./column-types.ts";
import { type Layout, readLayout } from "./layout.ts";
import type { CsvFile } from "./rows.ts";
import { Scan, scanParams } from "./scan.ts";
import { looksNumeric } from "./sniff.ts";
import { type CsvWriteOptions, headerNames } from "./write-options.ts";

/** A column of the frame, and the candidates of its old values: one, or two that are in doubt. */
interface OldColumn extends Field {
  readonly candidates: readonly CandidateType[];
}

const ISO_DATE = "%Y-%m-%d";
/** The first line of a file without a header is taken to end within this. */
const LONG_LINE = 64 * KIB;

function refusal({ path }: CsvFile, problem: string): DaskError {
  return new DaskError(`toCsv cannot append to ${quote(path)}: ${problem}`);
}

export async function appendOptions(
  schema: Schema,
  options: CsvWriteOptions,
  existing: readonly StoredFile[],
  isOneFile: boolean,
): Promise<CsvWriteOptions> {
  const [text] = asTextFiles(existing);
  if (isOneFile) await checkAppendable(text);
  const { sep, escapeFormulas } = options;
  const names = headerNames(schema, options);
  const layout = await readLayout(text, { sep, escapeFormulas });
  if (!layout) return options;
  // Rows that go without a header may still join a file that has one.
  const known = new Set(fieldNames(schema));
  const hasHeader = names !== undefined || 2 * layout.names.filter((name) => known.has(name)).length > known.size;
  if (hasHeader && !names && !isOneFile) throw refusal(layout.file, "it has a header, so each new file needs one too.");
  if (hasHeader) checkColumns(layout, names ?? [...known], !names);
  const beginsWithRow = !hasHeader && layout.names.some(looksNumeric);
  const { file } = beginsWithRow ? ((await readLayout(text, { sep, header: false })) ?? layout) : layout;
  if (file.width !== schema.fields.length)
    throw refusal(file, `it has ${file.width} columns, but the frame has ${schema.fields.length}.`);
  // Each file of a folder is read by its own format.
  if (!isOneFile) return file.width > 1 ? { ...options, sep: file.dialect.sep } : options;

  const columns = await surveyOld(file, schema, options);
  const hasCrlf = /^[^\n]*\r\n/.test((await readBytes(file, 0, file.start + LONG_LINE)).toString("latin1"));
  const { lineterminator = hasCrlf ? "\r\n" : "\n", quoting = file.dialect.quotesText ? "nonnumeric" : "minimal" } =
    options;
  return {
    ...{ ...options, lineterminator, quoting },
    sep: file.width > 1 ? file.dialect.sep : sep,
    decimal: decimalFor(file, columns, options.decimal),
    dateFormat: dateFormatFor(file, columns, options.dateFormat),
  };
}

/** @param mayRename Whether the frame's names need not be the header's, so long as none stands in another place. */
function checkColumns({ file, names: old }: Layout, names: readonly string[], mayRename: boolean): void {
  const places = new Set(old);
  const isInPlace = (name: string, at: number): boolean => name === old[at] || (mayRename && !places.has(name));
  if (names.length === old.length && names.every(isInPlace)) return;
  throw refusal(
    file,
    `split at ${quote(file.dialect.sep)}, it has the columns ${old.map(quote).join(", ")}, ` +
      `but the frame has ${names.map(quote).join(", ")}. Select the same columns, or set sep.`,
  );
}

/** Looks at every old value of the columns whose new ones could be written in several ways. */
async function surveyOld(file: CsvFile, { fields }: Schema, { naRep }: CsvWriteOptions): Promise<OldColumn[]> {
  const columns = fields.flatMap((field, index) => (hasFraction(field) || isTime(field) ? [{ ...field, index }] : []));
  if (columns.length === 0) return [];
  const params = scanParams("append", [file], { naValues: naRep, onBadLines: "skip" });
  using scan = new Scan({ ...params, hasBorders: true });
  const findings = await scan.survey([{ file: 0, start: file.start, end: file.end }], columns, Infinity);
  return new TypeChooser([file], {})
    .choose(columns, findings, true)
    .map(({ candidate, doubt }, at) => ({ ...columns[at], candidates: doubt?.rivals ?? [candidate] }));
}

const hasFraction = ({ type: { kind } }: Field): boolean => isFloat(kind) || kind === "decimal";
const isTime = ({ type: { kind } }: Field): boolean => kind === "date" || kind === "timestamp";

function decimalFor(file: CsvFile, columns: readonly OldColumn[], stated?: "." | ","): "." | "," | undefined {
  let decimal = stated;
  // Whole numbers without thousands marks suit either mark.
  const isMarked = ({ style, type }: CandidateType): boolean => Boolean(style?.[0] && (style[1] || isFloat(type.kind)));
  const marked = columns.filter((column) => hasFraction(column) && isMarked(column.candidates[0]));
  for (const { name, candidates } of marked.filter(({ candidates }) => candidates.length === 1)) {
    const mark = candidates[0].style?.[0] as "." | ",";
    if ((decimal ??= mark) === mark) continue;
    const advice = stated ? "Leave decimal out." : "Read it and write it anew first.";
    throw refusal(
      file,
      `its column ${quote(name)} has the decimal mark ${quote(mark)}, not ${quote(decimal)}. ${advice}`,
    );
  }
  if (decimal !== undefined || marked.length === 0) return decimal;
  throw refusal(
    file,
    `the marks in its column ${quote(marked[0].name)} can be read two ways. Say which is its decimal mark, as in { decimal: "," }.`,
  );
}

function dateFormatFor(file: CsvFile, columns: readonly OldColumn[], stated?: string): string | undefined {
  const times = columns.filter(isTime);
  const patternsOf = ({ candidates }: OldColumn): string[] =>
    candidates.flatMap(({ pattern }) => (pattern ? datePattern(pattern) : []));
  const formatted = times.filter((column) => patternsOf(column).length > 0);
  // A pattern is taken over only for dates, since it would drop a time of day.
  const sure = formatted.map(patternsOf).find((patterns) => patterns.length === 1)?.[0];
  const format = stated ?? (sure !== ISO_DATE && times.every(({ type }) => type.kind === "date") ? sure : undefined);
  for (const column of formatted) {
    const patterns = patternsOf(column);
    if (
      patterns.some((pattern) =>
        datePattern(format ?? ISO_DATE)
          .replace("%B", "%b")
          .startsWith(pattern),
      )
    )
      continue;
    const advice = "Give that as dateFormat, with a time of day if one is wanted.";
    throw refusal(file, `its column ${quote(column.name)} has dates as ${patterns.map(quote).join(" or ")}. ${advice}`);
  }
  return format;
}
