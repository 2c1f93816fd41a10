// Brings text and bytes into a sheet, ready to be quoted.
import { bytesOf } from "../../base/bytes.ts";
import type { Column } from "../../values/column.ts";
import { withScratch } from "../../values/gather-memory.ts";
import { decodeDictionary } from "../../values/take.ts";
import type { Cells, PlacedText, Run, Sheet } from "./sheet.ts";

/** Bytes become base64. */
export function placeText(sheet: Sheet, run: Run): PlacedText {
  const { column, start, end } = run;
  const length = end - start;
  if (column.dictionary) {
    const codes = { ...column, length, validity: undefined, values: column.values.subarray(start, end) };
    return withScratch((allocate) =>
      placeText(sheet, { column: decodeDictionary(codes, allocate), start: 0, end: length }),
    );
  }
  if (column.type.kind !== "binary") return sheet.putText(run);
  const [bytes, offsets] = [bytesOf(column.values), column.offsets as Int32Array];
  return placeSpelled(sheet, run, (row) => bytes.toString("base64", offsets[row], offsets[row + 1]));
}

/** @param spell Gives ASCII for a row of the column. */
export function placeSpelled(sheet: Sheet, { start, end }: Run, spell: (row: number) => string): PlacedText {
  const offsets = new Int32Array(end - start + 1);
  let text = "";
  for (let row = start; row < end; row++) offsets[row - start + 1] = (text += spell(row)).length;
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
