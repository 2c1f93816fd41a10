import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { countBits, foundBits } from "./bits.ts";
import { missingRows } from "./concat.ts";
import { take, takeRows } from "./take.ts";
import { bothValid, fillMissing } from "./validity.ts";

/**
 * Like `takeRows`, but row -1 has only missing values. It overwrites those in `rows`.
 * @param takeAll Takes the rows if none is -1.
 */
export function takeRowsOrMissing(
  batch: Batch,
  rows: Int32Array,
  allocate: Allocate,
  takeAll: (batch: Batch, rows: Int32Array, allocate: Allocate) => Batch = takeRows,
): Batch {
  const [{ length }, types] = [rows, batch.columns.map(({ type }) => type)];
  if (batch.length === 0) return missingRows(types, length);
  const present = foundBits(rows, allocate);
  if (countBits(present, length) === length) return takeAll(batch, rows, allocate);
  fillMissing(rows, present, 0);
  const taken = batch.columns.map((column) => take(column, rows, allocate, present));
  return {
    length,
    columns: taken.map((each) => ({ ...each, validity: bothValid(each.validity, present, length, allocate) })),
  };
}

export function takeOrMissing(column: Column, rows: Int32Array, allocate: Allocate): Column {
  return takeRowsOrMissing({ length: column.length, columns: [column] }, rows, allocate).columns[0];
}
