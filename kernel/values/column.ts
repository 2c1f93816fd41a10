// Columns in Arrow's layout, as plain data. Every buffer starts at the column's first row.
import type { TypedArray } from "./numeric-types.ts";
import type { DataType } from "./types.ts";

export interface Column {
  readonly type: DataType;
  readonly length: number;
  /** A bit a row, lowest first, clear where the value is missing. Absent when none is. A float NaN is never valid. */
  readonly validity?: Uint8Array;
  /**
   * An item a row for numbers, times and decimals of up to 18 digits; two int64 words a row, low first, for longer ones;
   * a bit a row for bool; UTF-8 or raw bytes for string and binary; int32 codes under a dictionary; empty for list and struct.
   * The value under a missing row is arbitrary, save that a code is in range if the dictionary has any entry.
   */
  readonly values: TypedArray;
  /** For string, binary and list: `length + 1` positions in `values` or in the child, starting at 0. */
  readonly offsets?: Int32Array;
  /** A list's items, or a struct's fields. */
  readonly children?: readonly Column[];
  /** Text may be encoded against a plain string column with no missing values. Batches need not share one. */
  readonly dictionary?: Column;
}

/** Some rows of a partition, with the columns in the order of its schema. */
export interface Batch {
  readonly length: number;
  readonly columns: readonly Column[];
}

export function totalLength(batches: readonly Batch[]): number {
  return batches.reduce((total, { length }) => total + length, 0);
}
