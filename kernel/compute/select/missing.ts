import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { missingColumn } from "../convert/arrow-columns.ts";
import { take } from "./take.ts";
import { bothValid, validityFrom } from "./validity.ts";

/** Like `take`, but row -1 is a missing value. It overwrites those in `rows`. */
export function takeOrMissing(column: Column, rows: Int32Array, allocate: Allocate): Column {
  if (column.length === 0) return missingColumn(column.type, rows.length);
  const present = allocate("uint8", rows.length) as Uint8Array;
  // A long text would be copied for every missing row, so they take the shortest.
  const filler = column.offsets ? shortestRow(column.offsets, column.length) : 0;
  for (let at = 0; at < rows.length; at++) {
    present[at] = ~rows[at] >>> 31;
    if (rows[at] < 0) rows[at] = filler;
  }
  const taken = take(column, rows, allocate);
  return { ...taken, validity: bothValid(taken.validity, validityFrom(present, allocate), rows.length, allocate) };
}

function shortestRow(offsets: Int32Array, length: number): number {
  let shortest = 0;
  for (let row = 1; row < length; row++) {
    if (offsets[row + 1] - offsets[row] < offsets[shortest + 1] - offsets[shortest]) shortest = row;
  }
  return shortest;
}
