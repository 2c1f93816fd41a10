// CSV as a format of the frame writer.
import { checkFlag, DaskError, quote } from "../../base/errors.ts";
import type { Schema } from "../../values/types.ts";
import { encodingNamed } from "../fields/encodings.ts";
import { type Checks, isText, matches, must, runChecks } from "../fields/options.ts";
import { defineFrameWriter } from "../frame-writer.ts";
import { bindFields, LINE_CHECKS, lineEncoder, type LineWriteOptions } from "../spelling/lines.ts";
import { appendOptions } from "./append.ts";
import { type CsvStyle, headerLine, rowSpeller } from "./encode.ts";
import { checkDecimal, checkSep, LONGEST_WORD } from "./options.ts";
import { type CsvWriteOptions, headerNames } from "./write-options.ts";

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
  encoding: must('"utf-8" or "utf-8-sig"', (name) => isText(name) && encodingNamed(name) === "utf-8"),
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
  appendOptions,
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
