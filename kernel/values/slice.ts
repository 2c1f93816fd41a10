// Runs of consecutive rows. They share memory with their source wherever Arrow's layout allows.
import { bitmapBytes } from "./bits.ts";
import type { Batch, Column } from "./column.ts";

export function sliceRows(batch: Batch, start: number, end: number): Batch {
  if (start === 0 && end === batch.length) return batch;
  return { length: end - start, columns: batch.columns.map((column) => sliceColumn(column, start, end)) };
}

export function sliceColumn(column: Column, start: number, end: number): Column {
  const { type, validity, values, offsets, children } = column;
  const sliced = { ...column, length: end - start, validity: validity && sliceBits(validity, start, end) };
  if (offsets) {
    const [from, to] = [offsets[start], offsets[end]];
    const rebased = { ...sliced, offsets: offsets.subarray(start, end + 1).map((offset) => offset - from) };
    if (children) return { ...rebased, children: [sliceColumn(children[0], from, to)] };
    return { ...rebased, values: values.subarray(from, to) };
  }
  if (children) return { ...sliced, children: children.map((child) => sliceColumn(child, start, end)) };
  if (type.kind === "bool") return { ...sliced, values: sliceBits(values as Uint8Array, start, end) };
  const items = type.kind === "decimal" ? 2 : 1;
  return { ...sliced, values: values.subarray(items * start, items * end) };
}

function sliceBits(bits: Uint8Array, start: number, end: number): Uint8Array {
  const [first, shift] = [start >>> 3, start & 7];
  const bytes = bits.subarray(first, first + bitmapBytes(end - start));
  return shift === 0 ? bytes : bytes.map((byte, at) => (byte | ((bits[first + at + 1] ?? 0) << 8)) >>> shift);
}
