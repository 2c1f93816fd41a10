// Picks rows by position.
import { DaskError } from "../base/errors.ts";
import { allocate as allocateFresh, type NumericType, type TypedArray, viewAs } from "../simd/numeric-types.ts";
import { bitmapBytes, getBit } from "./bits.ts";
import type { Batch, Column } from "./column.ts";
import type { Allocate } from "./allocate.ts";
import { storageType } from "./types.ts";

export const NO_VALUES = new Uint8Array(0);

/** Offsets are 32 bits wide. */
export function checkExtent(extent: number): number {
  if (extent < 2 ** 31) return extent;
  throw new DaskError("One batch of a text or list column would pass 2 GiB. Use smaller partitions.");
}

export function takeRows(batch: Batch, rows: Int32Array, allocate?: Allocate): Batch {
  return { length: rows.length, columns: batch.columns.map((column) => take(column, rows, allocate)) };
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
  if (dictionary) return { ...taken, dictionary, values: takeItems(values, "int32", rows, allocate) };
  if (type.kind === "bool") return { ...taken, values: takeBits(values as Uint8Array, rows, allocate) };
  if (type.kind === "decimal") return { ...taken, values: takeItems(values, "int64", wordsOfDecimals(rows), allocate) };
  const storage = storageType(type);
  if (storage) return { ...taken, values: takeItems(values, storage, rows, allocate) };
  if (!offsets) return { ...taken, values: NO_VALUES, children: children?.map((child) => take(child, rows, allocate)) };

  const ends = takeOffsets(offsets, rows, allocate);
  if (!children) return { ...taken, offsets: ends, values: takeBytes(column, rows, ends, allocate) };
  const items = allocate("int32", ends[rows.length]) as Int32Array;
  rows.forEach((row, at) => {
    for (let item = ends[at]; item < ends[at + 1]; item++) items[item] = offsets[row] + item - ends[at];
  });
  return { ...taken, offsets: ends, values: NO_VALUES, children: [take(children[0], items, allocate)] };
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
  const taken = (allocate("uint8", bitmapBytes(rows.length)) as Uint8Array).fill(0);
  for (let at = 0; at < rows.length; at++) taken[at >>> 3] |= getBit(bits, rows[at]) << (at & 7);
  return taken;
}

/** Items move as integers of their width, so that each loop sees one kind of array and no float is reinterpreted. */
function takeItems(values: TypedArray, type: NumericType, rows: Int32Array, allocate: Allocate): TypedArray {
  const taken = allocate(type, rows.length);
  const width = taken.BYTES_PER_ELEMENT;
  const carrier = width === 1 ? "int8" : width === 2 ? "int16" : "int32";
  const [from, to] = [values, taken].map((array) =>
    viewAs(carrier, array.buffer, array.byteOffset, array.byteLength / Math.min(width, 4)),
  );
  if (width === 8) gatherPairs(from as Int32Array, rows, to as Int32Array);
  else gather(from as Int32Array, rows, to as Int32Array);
  return taken;
}

function gather(from: Int32Array, rows: Int32Array, to: Int32Array): void {
  for (let at = 0; at < rows.length; at++) to[at] = from[rows[at]];
}

function gatherPairs(from: Int32Array, rows: Int32Array, to: Int32Array): void {
  for (let at = 0; at < rows.length; at++) {
    const source = 2 * rows[at];
    to[2 * at] = from[source];
    to[2 * at + 1] = from[source + 1];
  }
}

function wordsOfDecimals(rows: Int32Array): Int32Array {
  return Int32Array.from({ length: 2 * rows.length }, (_, word) => 2 * rows[word >>> 1] + (word & 1));
}

function takeOffsets(offsets: Int32Array, rows: Int32Array, allocate: Allocate): Int32Array {
  const ends = allocate("int32", rows.length + 1) as Int32Array;
  let end = (ends[0] = 0);
  for (let at = 0; at < rows.length; at++) ends[at + 1] = end += offsets[rows[at] + 1] - offsets[rows[at]];
  checkExtent(end);
  return ends;
}

function takeBytes({ values, offsets }: Column, rows: Int32Array, ends: Int32Array, allocate: Allocate): Uint8Array {
  const total = ends[rows.length];
  const taken = allocate("uint8", total + 4) as Uint8Array;
  const from = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const to = new DataView(taken.buffer, taken.byteOffset, taken.byteLength);
  const lastWord = values.byteLength - 4;
  for (let at = 0; at < rows.length; at++) {
    let source = (offsets as Int32Array)[rows[at]];
    let target = ends[at];
    const end = ends[at + 1];
    // Whole words may run past a value's end; the next value overwrites that.
    for (; target < end && source <= lastWord; source += 4, target += 4)
      to.setInt32(target, from.getInt32(source, true), true);
    while (target < end) to.setUint8(target++, from.getUint8(source++));
  }
  return taken.subarray(0, total);
}
