// Brings text and bytes into a sheet, ready to be quoted.
import { bytesOf } from "../../../base/bytes.ts";
import { decodeDictionary } from "../../../compute/select/take.ts";
import type { Column } from "../../../values/column.ts";
import type { Cells, Formatter, PlacedText, Run, Sheet } from "./sheet.ts";

const MOST_SHORT_ENTRIES = 512;
const LONGEST_SHORT_ENTRY = 64;
/** Quotes and escapes make no entry longer than this. */
const LONGEST_SHORT_CELL = 6 * LONGEST_SHORT_ENTRY + 3;

/** Whether a column is encoded against a few short texts. */
export function hasShortDictionary({ dictionary }: Column): boolean {
  if (!dictionary || dictionary.length > MOST_SHORT_ENTRIES) return false;
  const offsets = dictionary.offsets as Int32Array;
  for (let at = 0; at < dictionary.length; at++) if (offsets[at + 1] - offsets[at] > LONGEST_SHORT_ENTRY) return false;
  return true;
}

/** Quotes each row, or else each entry of a short dictionary. */
export function textFormatter(sheet: Sheet, missing: Cells, quote: (run: Run, text: PlacedText) => Cells): Formatter {
  const format: Formatter = (run) => quote(run, placeText(sheet, run));
  return (run) => {
    const { column, start, end } = run;
    const { dictionary } = column;
    if (!dictionary || dictionary.length > end - start || !hasShortDictionary(column)) return format(run);
    const entries = format({ column: dictionary, start: 0, end: dictionary.length });
    const codes = sheet.put(column.values.subarray(start, end));
    return sheet.fill(run, LONGEST_SHORT_CELL * (end - start), missing, () =>
      sheet.exports.pickCells(codes, entries.ends),
    );
  };
}

/** Bytes become base64. */
function placeText(sheet: Sheet, run: Run): PlacedText {
  const { column, start, end } = run;
  const length = end - start;
  if (column.dictionary) {
    const codes = { ...column, length, validity: undefined, values: column.values.subarray(start, end) };
    return placeText(sheet, { column: decodeDictionary(codes, sheet.scratch.allocate), start: 0, end: length });
  }
  if (column.type.kind !== "binary") return sheet.putText(run);
  const [bytes, offsets] = [bytesOf(column.values), column.offsets as Int32Array];
  return placeFormatted(sheet, run, (row) => bytes.toString("base64", offsets[row], offsets[row + 1]));
}

/** @param format Gives ASCII for a row of the column. */
export function placeFormatted(sheet: Sheet, { start, end }: Run, format: (row: number) => string): PlacedText {
  const offsets = new Int32Array(end - start + 1);
  let text = "";
  for (let row = start; row < end; row++) offsets[row - start + 1] = (text += format(row)).length;
  const column: Column = {
    type: { kind: "string" },
    length: end - start,
    values: Buffer.from(text, "latin1"),
    offsets,
  };
  return sheet.putText({ column, start: 0, end: column.length });
}

export function asText({ ends, bytes }: Cells): PlacedText {
  return { offsets: ends, base: 0, bytes };
}
