// Converts the Arrow layouts that columns do not share.
import { bytesOf } from "../base/bytes.ts";
import { DaskError } from "../base/errors.ts";
import { itemSize, type NumericType, type TypedArray, viewAs } from "../simd/numeric-types.ts";

const VIEW_BYTES = 16;
const LONGEST_INLINE_VIEW = 12;

/** Items `start` to `start + length` of a buffer: in place, unless it is not aligned for the type. */
export function itemsOf(type: NumericType, buffer: ArrayBufferView, start: number, length: number): TypedArray {
  const size = itemSize(type);
  const at = buffer.byteOffset + start * size;
  if (at % size === 0) return viewAs(type, buffer.buffer, at, length);
  return viewAs(type, buffer.buffer.slice(at, at + length * size), 0, length);
}

export function bitsOf(buffer: ArrayBufferView, start: number, length: number): Uint8Array {
  const source = bytesOf(buffer).subarray(start >>> 3);
  const bits = new Uint8Array(Math.ceil(length / 8));
  const shift = start & 7;
  for (let i = 0; i < bits.length; i++) bits[i] = (source[i] >> shift) | (source[i + 1] << (8 - shift));
  return bits;
}

export function offsetsFromZero(offsets: Int32Array): Int32Array {
  const first = offsets[0];
  if (first === 0) return offsets;
  const moved = new Int32Array(offsets.length);
  for (let i = 0; i < moved.length; i++) moved[i] = offsets[i] - first;
  return moved;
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

/** Lays the texts of Arrow's view types end to end. */
export function joinViews(
  views: Uint8Array,
  buffers: readonly Uint8Array[],
  isValid: (row: number) => boolean,
): { values: Uint8Array; offsets: Int32Array } {
  const bytes = bytesOf(views);
  const offsets = new Int32Array(views.length / VIEW_BYTES + 1);
  const texts: Uint8Array[] = [];
  for (let row = 0, at = 0; at < views.length; row++, at += VIEW_BYTES) {
    const size = isValid(row) ? bytes.readInt32LE(at) : 0;
    const isInline = size <= LONGEST_INLINE_VIEW;
    const buffer = isInline ? bytes : buffers[bytes.readInt32LE(at + 8)];
    const start = isInline ? at + 4 : bytes.readInt32LE(at + 12);
    texts.push(buffer.subarray(start, start + size));
    offsets[row + 1] = offsets[row] + size;
  }
  return { values: Buffer.concat(texts), offsets };
}
