// Runs of consecutive rows. They share memory with their source wherever Arrow's layout allows.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import { bitmapBytes } from "./bits.ts";

export function sliceRows(batch: Batch, start: number, end: number, allocate?: Allocate): Batch {
  if (start === 0 && end === batch.length) return batch;
  return { length: end - start, columns: batch.columns.map((column) => sliceColumn(column, start, end, allocate)) };
}

export function sliceColumn(column: Column, start: number, end: number, allocate: Allocate = allocateFresh): Column {
  const { type, validity, values, offsets, children } = column;
  const sliced = { ...column, length: end - start, validity: validity && sliceBits(validity, start, end) };
  if (offsets) {
    const [from, to] = [offsets[start], offsets[end]];
    const rebased = { ...sliced, offsets: offsetsFromZero(offsets.subarray(start, end + 1), allocate) };
    if (children) return { ...rebased, children: [sliceColumn(children[0], from, to, allocate)] };
    return { ...rebased, values: values.subarray(from, to) };
  }
  if (children) return { ...sliced, children: children.map((child) => sliceColumn(child, start, end, allocate)) };
  if (type.kind === "bool") return { ...sliced, values: sliceBits(values as Uint8Array, start, end) };
  const items = type.kind === "decimal" ? 2 : 1;
  return { ...sliced, values: values.subarray(items * start, items * end) };
}

export function offsetsFromZero(offsets: Int32Array, allocate: Allocate = allocateFresh): Int32Array {
  const first = offsets[0];
  if (first === 0) return offsets;
  const rebased = allocate("int32", offsets.length) as Int32Array;
  for (let at = 0; at < offsets.length; at++) rebased[at] = offsets[at] - first;
  return rebased;
}

export function sliceBits(bits: Uint8Array, start: number, end: number): Uint8Array {
  const [first, shift] = [start >>> 3, start & 7];
  const bytes = bits.subarray(first, first + bitmapBytes(end - start));
  if (shift === 0) return bytes;
  const shifted = new Uint8Array(bytes.length);
  const last = bits.length - 1;
  for (let at = 0; at < bytes.length; at++)
    shifted[at] = (bytes[at] | (bits[Math.min(first + at + 1, last)] << 8)) >>> shift;
  return shifted;
}
