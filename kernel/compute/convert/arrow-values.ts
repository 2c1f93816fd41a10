// Converts the Arrow layouts that columns do not share.
import { bytesOf, copyRange } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import {
  allocate as allocateFresh,
  itemSize,
  type NumericType,
  type TypedArray,
  viewAs,
} from "../../values/numeric-types.ts";
import { getBit } from "../select/bits.ts";
import { sliceBits } from "../select/slice.ts";
import { checkExtent } from "../select/take.ts";

export const VIEW_BYTES = 16;
const LONGEST_INLINE_VIEW = 12;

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
  const offsets = new Int32Array(length + 1);
  for (let i = 0; i <= length; i++) offsets[i] = i * width;
  return offsets;
}

export function halvesToFloats(halves: Uint16Array): Float32Array {
  return Float32Array.from(halves, (half) => {
    const sign = half & 0x8000 ? -1 : 1;
    const exponent = (half >> 10) & 0x1f;
    const fraction = (half & 0x3ff) / 0x400;
    if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
    return exponent === 0 ? sign * fraction * 2 ** -14 : sign * (1 + fraction) * 2 ** (exponent - 15);
  });
}

/** Turns decimals of `width` 32-bit words into ones of four. */
export function resizeDecimals(words: Int32Array, width: number, isValid: (row: number) => boolean): BigInt64Array {
  const length = words.length / width;
  const resized = new Int32Array(4 * length);
  for (let row = 0; row < length; row++) {
    if (!isValid(row)) continue;
    const kept = words.subarray(row * width, row * width + Math.min(width, 4));
    const sign = kept[kept.length - 1] >> 31;
    if (words.subarray(row * width + 4, (row + 1) * width).some((word) => word !== sign)) {
      throw new DaskError("A decimal has more than the 38 digits that a frame can hold.");
    }
    resized.fill(sign, 4 * row, 4 * row + 4).set(kept, 4 * row);
  }
  return new BigInt64Array(resized.buffer);
}

/** The positions of the buffers that some views point into. */
export function buffersViewed(views: Uint8Array, validity: Uint8Array | undefined): Set<number> {
  const words = itemsOf("int32", views, 0, views.length / 4) as Int32Array;
  const positions = new Set<number>();
  for (let row = 0, last = NaN; 4 * row < words.length; row++) {
    if (words[4 * row] <= LONGEST_INLINE_VIEW || words[4 * row + 2] === last) continue;
    if (!validity || getBit(validity, row) === 1) positions.add((last = words[4 * row + 2]));
  }
  return positions;
}

/** Lays the texts of Arrow's view types end to end. A view is its size, then its text or where that is. */
export function joinViews(
  views: Uint8Array,
  buffers: readonly Uint8Array[],
  validity: Uint8Array | undefined,
  allocate: Allocate = allocateFresh,
): { values: Uint8Array; offsets: Int32Array } {
  const words = itemsOf("int32", views, 0, views.length / 4) as Int32Array;
  const length = views.length / VIEW_BYTES;
  const offsets = allocate("int32", length + 1) as Int32Array;
  let extent = (offsets[0] = 0);
  for (let row = 0; row < length; row++) {
    const size = !validity || getBit(validity, row) === 1 ? words[4 * row] : 0;
    const isOutside =
      size > LONGEST_INLINE_VIEW && (words[4 * row + 3] >>> 0) + size > buffers[words[4 * row + 2]].length;
    if (size < 0 || isOutside) throw new RangeError("a view points outside its buffer");
    offsets[row + 1] = extent += size;
  }

  // All the room of a view is copied, and the next text overwrites what was too much.
  const values = bytesOf(allocate("uint8", checkExtent(extent) + LONGEST_INLINE_VIEW));
  const output = new DataView(values.buffer, values.byteOffset, values.length);
  const sources = buffers.map(bytesOf);
  for (let row = 0; row < length; row++) {
    const at = offsets[row];
    const size = offsets[row + 1] - at;
    if (size > LONGEST_INLINE_VIEW) {
      copyRange(values, at, sources[words[4 * row + 2]], words[4 * row + 3], size);
    } else if (size > 0) {
      output.setInt32(at, words[4 * row + 1], true);
      output.setInt32(at + 4, words[4 * row + 2], true);
      output.setInt32(at + 8, words[4 * row + 3], true);
    }
  }
  return { values: new Uint8Array(values.buffer, values.byteOffset, extent), offsets };
}
