// Picks rows by position.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { allocate as allocateFresh, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { storageType } from "../../values/types.ts";
import { bitmapBytes, filterBits, setPositions } from "./bits.ts";
import { gatherBits, gatherItems, gatherOffsets, gatherText, itemsOfLists } from "./gather.ts";

export const NO_VALUES = new Uint8Array(0);

/** Offsets are 32 bits wide. */
export function checkExtent(extent: number): number {
  if (extent < 2 ** 31) return extent;
  throw new DaskError("One batch of a text or list column would pass 2 GiB. Use smaller partitions.");
}

export function takeRows(batch: Batch, rows: Int32Array, allocate?: Allocate): Batch {
  return { length: rows.length, columns: batch.columns.map((column) => take(column, rows, allocate)) };
}

/** The rows whose bit is set. */
export function filterRows(batch: Batch, isKept: Uint8Array, allocate: Allocate): Batch {
  const rows = setPositions(isKept, batch.length, allocate);
  if (rows.length === batch.length) return batch;
  const filter = ({ validity, ...present }: Column): Column => {
    const room = (): Uint8Array => allocate("uint8", bitmapBytes(rows.length)) as Uint8Array;
    return {
      ...take(present, rows, allocate),
      validity: validity && filterBits(validity, isKept, batch.length, room()),
    };
  };
  return { length: rows.length, columns: batch.columns.map(filter) };
}

export function firstRows(batch: Batch, count: number): Batch {
  return count >= batch.length ? batch : takeRows(batch, rowRange(0, count));
}

export function rowRange(start: number, end: number): Int32Array {
  const rows = new Int32Array(end - start);
  for (let at = 0; at < rows.length; at++) rows[at] = start + at;
  return rows;
}

export function take(column: Column, rows: Int32Array, allocate: Allocate = allocateFresh): Column {
  const { type, values, offsets, children, dictionary } = column;
  const taken = { type, length: rows.length, validity: column.validity && takeBits(column.validity, rows, allocate) };
  if (dictionary) return { ...taken, dictionary, values: takeItems(column, "int32", rows, allocate) };
  if (type.kind === "bool") return { ...taken, values: takeBits(values as Uint8Array, rows, allocate) };
  if (type.kind === "decimal") return { ...taken, values: takeItems(column, "int64", rows, allocate, 2) };
  const storage = storageType(type);
  if (storage) return { ...taken, values: takeItems(column, storage, rows, allocate) };
  if (!offsets) return { ...taken, values: NO_VALUES, children: children?.map((child) => take(child, rows, allocate)) };

  const ends = (allocate("int32", rows.length + 1) as Int32Array).fill(0, 0, 1);
  if (!children) {
    const reserve = (extent: number): Uint8Array => allocate("uint8", checkExtent(extent)) as Uint8Array;
    return { ...taken, offsets: ends, values: gatherText(column, rows, ends, reserve) };
  }
  checkExtent(gatherOffsets(offsets, rows, ends));
  const items = take(children[0], itemsOfLists(offsets, rows, ends, allocate), allocate);
  return { ...taken, offsets: ends, values: NO_VALUES, children: [items] };
}

/** The same column with its text spelled out. */
export function decodeDictionary(column: Column, allocate: Allocate = allocateFresh): Column {
  const { type, length, validity, dictionary, values } = column;
  if (!dictionary) return column;
  if (dictionary.length === 0)
    return { type, length, validity, values: NO_VALUES, offsets: new Int32Array(length + 1) };
  return { ...take(dictionary, (values as Int32Array).subarray(0, length), allocate), type, validity };
}

function takeBits(bits: Uint8Array, rows: Int32Array, allocate: Allocate): Uint8Array {
  const taken = allocate("uint8", bitmapBytes(rows.length)) as Uint8Array;
  gatherBits(bits, rows, taken, 0);
  return taken;
}

function takeItems(column: Column, type: NumericType, rows: Int32Array, allocate: Allocate, words = 1): TypedArray {
  const taken = allocate(type, words * rows.length);
  gatherItems(column, rows, taken, words * taken.BYTES_PER_ELEMENT);
  return taken;
}
