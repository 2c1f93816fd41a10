// CSV as a format of the frame writer.
import { DaskError, quote } from "../../../base/errors.ts";
import type { Schema } from "../../../values/types.ts";
import { defineFrameWriter } from "../../frame-writer.ts";
import { type Checks, matches, must, runChecks } from "../fields/options.ts";
import { bindFields, lineEncoder } from "../serialize/lines.ts";
import { appendOptions } from "./append.ts";
import { type CsvStyle, headerLine, rowFormatter } from "./encode.ts";
import { checkSep, LONGEST_WORD } from "./options.ts";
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

const CHECKS: Checks<CsvWriteOptions> = {
  sep: checkSep,
  naRep: must(`a word of at most ${LONGEST_WORD} bytes, without quotes or line breaks`, (word) => {
    return !/["\r\n]/.test(word) && Buffer.byteLength(word) <= LONGEST_WORD;
  }),
  floatFormat: must('a number of decimals, such as "%.2f"', matches(FLOAT_FORMAT)),
};

export const CSV_WRITER = defineFrameWriter<CsvParams, null, CsvWriteOptions>({
  name: "csv",
  caller: "toCsv",
  extensions: [".csv", ".tsv"],
  dataFiles: CSV_FILES,
  isText: true,
  prepare,
  encoder: (schema, { style, dateFormat }, write) =>
    lineEncoder(schema, dateFormat, (sheet, fields) => rowFormatter(sheet, fields, style), write),
  head: (_schema, { style, names, hasMark }) =>
    Buffer.concat([Buffer.from(hasMark ? "\ufeff" : ""), ...(names ? [headerLine(names, style)] : [])]),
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
