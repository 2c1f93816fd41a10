// Rows as CSV.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { isFloat, isNumericType } from "../../../values/numeric-types.ts";
import { type DataType, type Field, STRING } from "../../../values/types.ts";
import { setMissingWords } from "../fields/missing.ts";
import { formatChildren, jsonFormatter } from "../serialize/json.ts";
import { formatScalars } from "../serialize/scalars.ts";
import { type Cells, type Formatter, type PlacedText, type Run, Sheet } from "../serialize/sheet.ts";
import { asText, placeFormatted, textFormatter } from "../serialize/text.ts";
import { asStruct } from "../serialize/tiles.ts";
import { missingValuesOf } from "./options.ts";

export interface CsvStyle {
  readonly sep: string;
  readonly naRep: string;
  readonly decimal: string;
  /** How many decimals every float gets, if not just those that it needs. */
  readonly decimals?: number;
  readonly quoting: "minimal" | "nonnumeric" | "all";
  readonly lineTerminator: string;
  readonly escapeFormulas: boolean;
}

/** Besides the decimal mark, the separators that a number or a time may hold. */
const MARKS_IN_SCALARS = "+-.: ";

export function rowFormatter(sheet: Sheet, fields: readonly Field[], style: CsvStyle): Formatter {
  const types = fields.map(({ type }) => type);
  const { sep, naRep, lineTerminator } = style;
  setMissingWords(sheet.arena, missingValuesOf({ naValues: naRep }));
  const missing = sheet.constant([naRep]);
  const formatters = types.map((type) => cellFormatter(sheet, type, style, missing));
  const glue = sheet.constant([...types.map((_, at) => (at === 0 ? "" : sep)), lineTerminator]);
  const emptyRow = sheet.constant([emptyCells(types).join(sep) + lineTerminator]);
  return (run) => sheet.join(run, formatChildren(formatters, run), glue, emptyRow);
}

export function headerLine(names: readonly string[], style: CsvStyle): Buffer {
  using sheet = new Sheet();
  const fields = names.map((name) => ({ name, type: STRING }));
  const format = rowFormatter(sheet, fields, style);
  const column = asStruct({ length: 1, columns: names.map((name) => columnFromList([name], STRING)) });
  return Buffer.from(sheet.bytesOf(format({ column, start: 0, end: 1 })));
}

/** Readers skip a line with nothing on it, so one of its cells says that it is missing. In text, "" would be a value. */
function emptyCells(types: readonly DataType[]): string[] {
  const marked = Math.max(
    0,
    types.findIndex((type) => !isWrittenAsText(type)),
  );
  return types.map((type, at) => (at !== marked ? "" : isWrittenAsText(type) ? "N/A" : '""'));
}

function isWrittenAsText({ kind }: DataType): boolean {
  return ["string", "binary", "duration", "list", "struct"].includes(kind);
}

function cellFormatter(sheet: Sheet, type: DataType, style: CsvStyle, missing: Cells): Formatter {
  const { sep, quoting, decimal, decimals } = style;
  const isNumber = isNumericType(type.kind) || type.kind === "decimal";
  const quotesAll = quoting === "all" || (quoting === "nonnumeric" && !isNumber);
  const guards = style.escapeFormulas && type.kind === "string";
  const quoted = (run: Run, { offsets, base, bytes }: PlacedText): Cells =>
    sheet.fill(run, 2 * bytes + 3 * (run.end - run.start), missing, () => {
      sheet.exports.formatCsvText(offsets, base, sep.charCodeAt(0), quotesAll, guards);
    });

  if (type.kind === "string" || type.kind === "binary") return textFormatter(sheet, missing, quoted);
  if (type.kind === "list" || type.kind === "struct") {
    const formatJson = jsonFormatter(sheet, type);
    return (run) => quoted(run, asText(formatJson(run)));
  }
  if (decimals !== undefined && isFloat(type.kind)) {
    return (run) => {
      const values = run.column.values as Float64Array;
      return quoted(
        run,
        placeFormatted(sheet, run, (row) => toFixed(values[row], decimals).replace(".", decimal)),
      );
    };
  }
  const format: Formatter = (run) => formatScalars(sheet, run, { isJson: false, decimalMark: decimal, missing });
  const mayHoldSep = (MARKS_IN_SCALARS + decimal).includes(sep);
  return quotesAll || mayHoldSep ? (run) => quoted(run, asText(format(run))) : format;
}

/** As C's printf does it, which rounds a tie to even and never takes an exponent. */
function toFixed(value: number, decimals: number): string {
  const [sign, size] = [value < 0 || Object.is(value, -0) ? "-" : "", Math.abs(value)];
  if (!Number.isFinite(size)) return `${sign}inf`;
  if (size >= 1e21) return `${sign}${BigInt(size)}${(0).toFixed(decimals).slice(1)}`;
  const text = size.toFixed(decimals);
  const last = Number(text.at(-1));
  const isTie = (size * 2 ** (decimals + 1)) % 2 === 1;
  return sign + (isTie && last % 2 === 1 ? text.slice(0, -1) + (last - 1) : text);
}
