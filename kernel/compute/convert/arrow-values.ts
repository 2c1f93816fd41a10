// Converts the Arrow layouts that columns do not share.
import { bytesOf } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import {
  allocate as allocateFresh,
  itemSize,
  type NumericType,
  type TypedArray,
  viewAs,
} from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { checkExtent } from "../select/gather.ts";
import { runKernel } from "../select/kernels.ts";
import { fillSequence } from "../select/rows.ts";
import { sliceBits } from "../select/slice.ts";

export const VIEW_BYTES = 16;

/** Items `start` to `start + length` of a buffer: in place, unless it is not aligned for the type. */
export function itemsOf(type: NumericType, buffer: ArrayBufferView, start: number, length: number): TypedArray {
  const size = itemSize(type);
  const at = buffer.byteOffset + start * size;
  if (at % size === 0) return viewAs(type, buffer.buffer, at, length);
  return viewAs(type, buffer.buffer.slice(at, at + length * size), 0, length);
}

export function bitsOf(buffer: ArrayBufferView, start: number, length: number): Uint8Array {
  return new Uint8Array(sliceBits(bytesOf(buffer), start, start + length));
}

export function evenOffsets(length: number, width: number): Int32Array {
  return fillSequence(new Int32Array(length + 1), 0, width);
}

export function halvesToFloats(halves: Uint16Array, out: Float32Array = new Float32Array(halves.length)): Float32Array {
  runKernel("widenHalves", halves, halves.length, { out });
  return out;
}

interface Viewed {
  /** The bytes of all the texts. */
  readonly extent: number;
  /** The part that they lie in, of each buffer that has any. */
  readonly spans: readonly { readonly buffer: number; readonly start: number; readonly end: number }[];
}

/** What some views point to, among `count` buffers. */
export function viewedSpans(views: Uint8Array, validity: Uint8Array | undefined, count: number): Viewed {
  const bounds = new Float64Array(2 * count).map((_, at) => (at % 2 === 0 ? Infinity : 0));
  const extent = runKernel("spanViews", views, views.length / VIEW_BYTES, validity, count, { inOut: bounds });
  if (extent < 0) throw new RangeError("a view points into no buffer");
  const spans = Array.from({ length: count }, (_, buffer) => ({
    buffer,
    start: bounds[2 * buffer],
    end: bounds[2 * buffer + 1],
  }));
  return { extent, spans: spans.filter(({ end }) => end > 0) };
}

/** Lays the texts of Arrow's view types end to end. */
export function joinViews(
  views: Uint8Array,
  buffers: readonly Uint8Array[],
  validity: Uint8Array | undefined,
  allocate: Allocate = allocateFresh,
): { values: Uint8Array; offsets: Int32Array } {
  using arena = new Arena();
  const { extent, spans } = viewedSpans(views, validity, buffers.length);
  const addresses = arena.allocate("uint32", buffers.length);
  for (const { buffer, start, end } of spans) {
    if (end > buffers[buffer].length) throw new RangeError("a view points outside its buffer");
    addresses[buffer] = arena.input(buffers[buffer].subarray(start, end)) - start;
  }
  const length = views.length / VIEW_BYTES;
  const offsets = allocate("int32", length + 1) as Int32Array;
  const values = allocate("uint8", checkExtent(extent) + VIEW_BYTES) as Uint8Array;
  runKernel("joinViewedTexts", views, length, validity, addresses, { out: offsets }, { out: values });
  return { values: values.subarray(0, extent), offsets };
}
