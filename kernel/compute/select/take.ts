// Picks rows by position.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { allocate as allocateFresh, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { isLongDecimal, storageType } from "../../values/types.ts";
import { allocateBits, filterBits, setPositions } from "./bits.ts";
import { gatherBits, gatherItems, gatherLists, gatherText } from "./gather.ts";
import { fillSequence } from "./rows.ts";

export const NO_VALUES = new Uint8Array(0);

export function takeRows(batch: Batch, rows: Int32Array, allocate?: Allocate): Batch {
  return { length: rows.length, columns: batch.columns.map((column) => take(column, rows, allocate)) };
}

/** The rows whose bit is set. */
export function filterRows(batch: Batch, isKept: Uint8Array, allocate: Allocate): Batch {
  const rows = setPositions(isKept, batch.length, allocate);
  if (rows.length === batch.length) return batch;
  const filter = ({ validity, ...present }: Column): Column => ({
    ...take(present, rows, allocate),
    validity: validity && filterBits(validity, isKept, batch.length, allocateBits(rows.length, allocate)),
  });
  return { length: rows.length, columns: batch.columns.map(filter) };
}

export function firstRows(batch: Batch, count: number): Batch {
  return count >= batch.length ? batch : takeRows(batch, rowRange(0, count));
}

export function rowRange(start: number, end: number, allocate: Allocate = allocateFresh): Int32Array {
  return fillSequence(allocate("int32", end - start) as Int32Array, start, 1);
}

/** @param present Where its bit is clear, a text or list is left empty. */
export function take(
  column: Column,
  rows: Int32Array,
  allocate: Allocate = allocateFresh,
  present?: Uint8Array,
): Column {
  const { type, values, offsets, children, dictionary } = column;
  const taken = { type, length: rows.length, validity: column.validity && takeBits(column.validity, rows, allocate) };
  if (dictionary) return { ...taken, dictionary, values: takeItems(column, "int32", rows, allocate) };
  if (type.kind === "bool") return { ...taken, values: takeBits(values as Uint8Array, rows, allocate) };
  if (isLongDecimal(type)) return { ...taken, values: takeItems(column, "int64", rows, allocate, 2) };
  const storage = storageType(type);
  if (storage) return { ...taken, values: takeItems(column, storage, rows, allocate) };
  if (!offsets)
    return { ...taken, values: NO_VALUES, children: children?.map((child) => take(child, rows, allocate, present)) };

  const ends = (allocate("int32", rows.length + 1) as Int32Array).fill(0, 0, 1);
  if (!children) {
    const reserve = (extent: number): Uint8Array => allocate("uint8", extent) as Uint8Array;
    return { ...taken, offsets: ends, values: gatherText(column, rows, ends, reserve, present) };
  }
  const items = take(children[0], gatherLists(offsets, rows, ends, allocate, present), allocate);
  return { ...taken, offsets: ends, values: NO_VALUES, children: [items] };
}

/** The same column with its text decoded. */
export function decodeDictionary(column: Column, allocate: Allocate = allocateFresh): Column {
  const { type, length, validity, dictionary, values } = column;
  if (!dictionary) return column;
  if (dictionary.length === 0)
    return { type, length, validity, values: NO_VALUES, offsets: new Int32Array(length + 1) };
  return { ...take(dictionary, (values as Int32Array).subarray(0, length), allocate), type, validity };
}

export function takeBits(bits: Uint8Array, rows: Int32Array, allocate: Allocate): Uint8Array {
  const taken = allocateBits(rows.length, allocate);
  gatherBits(bits, rows, taken, 0);
  return taken;
}

function takeItems(column: Column, type: NumericType, rows: Int32Array, allocate: Allocate, words = 1): TypedArray {
  const taken = allocate(type, words * rows.length);
  gatherItems(column, rows, taken, words * taken.BYTES_PER_ELEMENT);
  return taken;
}
