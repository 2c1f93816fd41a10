// CSV as a format of the frame writer.
import { checkFlag, DaskError, quote } from "../../base/errors.ts";
import { fieldNames } from "../../frame/schema.ts";
import type { Schema } from "../../values/types.ts";
import { asTextFiles } from "../fields/input.ts";
import { type Checks, isText, matches, must, runChecks } from "../fields/options.ts";
import { defineFrameWriter } from "../frame-writer.ts";
import { bindFields, LINE_CHECKS, lineEncoder, type LineWriteOptions } from "../spelling/lines.ts";
import type { StoredFile } from "../storage.ts";
import { type CsvStyle, headerLine, rowSpeller } from "./encode.ts";
import { readLayout } from "./layout.ts";
import { checkDecimal, checkSep, LONGEST_WORD } from "./options.ts";

export interface CsvWriteOptions extends LineWriteOptions {
  /** The character between fields: a tab if the path ends in `.tsv`, and otherwise a comma. */
  readonly sep?: string;
  /** Whether each file begins with the names, as it does by default; or other names for the columns. */
  readonly header?: boolean | readonly string[];
  /** What a missing value is written as. By default it is nothing. */
  readonly naRep?: string;
  /** The decimal mark. */
  readonly decimal?: "." | ",";
  /** A fixed number of decimals, such as `"%.2f"`. By default a float gets the fewest digits that read back exactly. */
  readonly floatFormat?: string;
  /** Which values get quotes. By default, those that need them. */
  readonly quoting?: "minimal" | "nonnumeric" | "all";
  /** The default is `"\n"` on every system. */
  readonly lineterminator?: "\n" | "\r\n";
  /** `"utf-8-sig"` adds the byte order mark by which Excel knows UTF-8. */
  readonly encoding?: "utf-8" | "utf-8-sig";
  /** Whether text that a spreadsheet would run gets an apostrophe before it, which `readCsv` drops. It does by default. */
  readonly escapeFormulas?: boolean;
}

interface CsvParams {
  readonly style: CsvStyle;
  readonly dateFormat?: string;
  /** Absent if there is no header. */
  readonly names?: readonly string[];
  readonly hasMark: boolean;
}

export const CSV_FILES = "**/*.{csv,tsv}{,.gz}";

const FLOAT_FORMAT = /^%\.(\d\d?)f$/;

const CHECKS: Checks<CsvWriteOptions, LineWriteOptions> = {
  sep: checkSep,
  header: must("true, false or a list of names", (header) => {
    return typeof header === "boolean" || (Array.isArray(header) && header.every(isText));
  }),
  naRep: must(`a word of at most ${LONGEST_WORD} bytes, without quotes or line breaks`, (word) => {
    return isText(word) && !/["\r\n]/.test(word) && Buffer.byteLength(word) <= LONGEST_WORD;
  }),
  decimal: checkDecimal,
  floatFormat: must('a number of decimals, such as "%.2f"', matches(FLOAT_FORMAT)),
  quoting: must('"minimal", "nonnumeric" or "all"', matches(/^(minimal|nonnumeric|all)$/)),
  lineterminator: must('"\\n" or "\\r\\n"', matches(/^\r?\n$/)),
  encoding: must('"utf-8" or "utf-8-sig"', matches(/^utf-?8(-sig)?$/i)),
  escapeFormulas: checkFlag,
};

export const CSV_WRITER = defineFrameWriter<CsvParams, null, CsvWriteOptions>({
  name: "csv",
  caller: "toCsv",
  extensions: [".csv", ".tsv"],
  dataFiles: CSV_FILES,
  isText: true,
  ownOptions: Object.keys({ ...CHECKS, ...LINE_CHECKS }),
  prepare,
  encoder: (schema, { style, dateFormat }, write) =>
    lineEncoder(
      schema,
      dateFormat,
      (sheet, fields) =>
        rowSpeller(
          sheet,
          fields.map(({ type }) => type),
          style,
        ),
      write,
    ),
  head: (_schema, { style, names, hasMark }) =>
    Buffer.concat([Buffer.from(hasMark ? "\ufeff" : ""), ...(names ? [headerLine(names, style)] : [])]),
  tail: () => new Uint8Array(0),
  checkAppend,
});

function prepare(schema: Schema, options: CsvWriteOptions, path: string): CsvParams {
  runChecks(options, CHECKS);
  const {
    sep = /\.tsv(\.gz)?$/i.test(path) ? "\t" : ",",
    naRep = "",
    decimal = ".",
    floatFormat,
    dateFormat,
  } = options;
  const { quoting = "minimal", lineterminator: lineTerminator = "\n", escapeFormulas = true, encoding = "" } = options;
  if (naRep.includes(sep)) throw new DaskError(`naRep cannot hold the separator, ${quote(sep)}.`);
  bindFields(schema, dateFormat);
  const decimals = floatFormat === undefined ? undefined : Number(floatFormat.replace(FLOAT_FORMAT, "$1"));
  const style = { sep, naRep, decimal, decimals, quoting, lineTerminator, escapeFormulas };
  return { style, dateFormat, names: headerNames(schema, options), hasMark: /sig$/i.test(encoding) };
}

function headerNames(schema: Schema, { header = true }: CsvWriteOptions): string[] | undefined {
  const names = fieldNames(schema);
  if (typeof header === "boolean") return header ? names : undefined;
  const count = names.length - schema.indexLevels;
  if (header.length !== count) throw new DaskError(`header has ${header.length} names for ${count} columns.`);
  return [...names.slice(0, schema.indexLevels), ...header];
}

/** New rows go under the old header, so they must have its columns in its order. */
async function checkAppend(
  schema: Schema,
  { style, names }: CsvParams,
  existing: readonly StoredFile[],
): Promise<void> {
  const [first] = asTextFiles(existing, "utf-8");
  const layout = await readLayout(first, { sep: style.sep, escapeFormulas: style.escapeFormulas });
  if (!layout) return;
  const isAlike = (names ?? layout.names).every((name, at) => name === layout.names[at]);
  if (isAlike && layout.file.width === schema.fields.length) return;
  throw new DaskError(
    `toCsv cannot append to ${quote(first.path)}: split at ${quote(style.sep)}, it has the columns ${layout.names.map(quote).join(", ")}, ` +
      `but the frame has ${(names ?? fieldNames(schema)).map(quote).join(", ")}. Select the same columns, or set sep.`,
  );
}
