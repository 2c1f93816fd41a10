// Runs of consecutive rows. They share memory with their source wherever Arrow's layout allows.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import { isLongDecimal } from "../../values/types.ts";
import { allocateBits, bytesHolding } from "./bits.ts";
import { runKernel } from "./kernels.ts";
import { addToEach } from "./rows.ts";

export function sliceRows(batch: Batch, start: number, end: number, allocate?: Allocate): Batch {
  if (start === 0 && end === batch.length) return batch;
  return { length: end - start, columns: batch.columns.map((column) => sliceColumn(column, start, end, allocate)) };
}

export function sliceColumn(column: Column, start: number, end: number, allocate: Allocate = allocateFresh): Column {
  const { type, validity, values, offsets, children } = column;
  const sliced = { ...column, length: end - start, validity: validity && sliceBits(validity, start, end, allocate) };
  if (offsets) {
    const [from, to] = [offsets[start], offsets[end]];
    const rebased = { ...sliced, offsets: offsetsFromZero(offsets.subarray(start, end + 1), allocate) };
    if (children) return { ...rebased, children: [sliceColumn(children[0], from, to, allocate)] };
    return { ...rebased, values: values.subarray(from, to) };
  }
  if (children) return { ...sliced, children: children.map((child) => sliceColumn(child, start, end, allocate)) };
  if (type.kind === "bool") return { ...sliced, values: sliceBits(values as Uint8Array, start, end, allocate) };
  const items = isLongDecimal(type) ? 2 : 1;
  return { ...sliced, values: values.subarray(items * start, items * end) };
}

export function offsetsFromZero(offsets: Int32Array, allocate: Allocate = allocateFresh): Int32Array {
  return offsets[0] === 0 ? offsets : addToEach(offsets, -offsets[0], allocate("int32", offsets.length) as Int32Array);
}

export function sliceBits(bits: Uint8Array, start: number, end: number, allocate?: Allocate): Uint8Array {
  if ((start & 7) === 0) return bytesHolding(bits, start, end);
  const shifted = allocateBits(end - start, allocate);
  runKernel("copyBits", bytesHolding(bits, start, end), start & 7, end - start, { out: shifted }, 0);
  return shifted;
}
