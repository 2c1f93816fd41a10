// Arrow's bitmaps: a bit a row, lowest first. The bits past the last row are arbitrary.
import type { Allocate } from "../../values/allocate.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";

export function bitmapBytes(length: number): number {
  return (length + 7) >>> 3;
}

export function getBit(bits: Uint8Array, at: number): number {
  return (bits[at >>> 3] >>> (at & 7)) & 1;
}

export function setBit(bits: Uint8Array, at: number, bit: number): void {
  bits[at >>> 3] = (bits[at >>> 3] & ~(1 << (at & 7))) | (bit << (at & 7));
}

/** Spreads bits into the bytes, 0 or 1, that tiles compute on. */
export function unpackBits(bits: Uint8Array, length: number, allocate: Allocate = allocateFresh): Uint8Array {
  const count = bitmapBytes(length);
  const words = allocate("int32", 2 * count) as Int32Array;
  for (let at = 0; at < count; at++) {
    words[2 * at] = Math.imul(bits[at] & 15, 0x204081) & 0x01010101;
    words[2 * at + 1] = Math.imul(bits[at] >>> 4, 0x204081) & 0x01010101;
  }
  return new Uint8Array(words.buffer, words.byteOffset, length);
}

export function packBits(flags: Uint8Array, allocate: Allocate = allocateFresh): Uint8Array {
  const bits = allocate("uint8", bitmapBytes(flags.length)) as Uint8Array;
  const view = new DataView(flags.buffer, flags.byteOffset, flags.length);
  const whole = flags.length >>> 3;
  for (let at = 0; at < whole; at++) {
    const eight = view.getInt32(8 * at, true) | (view.getInt32(8 * at + 4, true) << 4);
    bits[at] = Math.imul(eight, 0x01020408) >>> 24;
  }
  for (let at = 8 * whole; at < flags.length; at++) setBit(bits, at, flags[at]);
  return bits;
}

/** Writes `length` bits from the start of `source`, or ones if there is none, at bit `at` of `target`. */
export function appendBits(target: Uint8Array, at: number, source: Uint8Array | undefined, length: number): void {
  const start = at >>> 3;
  const shift = at & 7;
  const count = bitmapBytes(at + length) - start;
  if (source && shift === 0) return target.set(source.subarray(0, count), start);
  let carry = target[start] & ((1 << shift) - 1);
  for (let byte = 0; byte < count; byte++) {
    const bits = source && byte < source.length ? source[byte] : 255;
    target[start + byte] = carry | (bits << shift);
    carry = bits >>> (8 - shift);
  }
}

/** The 32 bits from `row`, a multiple of 32, with those past the last row clear. */
function wordAt(bits: Uint8Array, row: number, length: number): number {
  const at = row >>> 3;
  if (row + 32 <= length) return bits[at] | (bits[at + 1] << 8) | (bits[at + 2] << 16) | (bits[at + 3] << 24);
  let word = 0;
  for (let bit = 0; row + bit < length; bit++) word |= getBit(bits, row + bit) << bit;
  return word;
}

function countOnes(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function countBits(bits: Uint8Array, length: number): number {
  let count = 0;
  for (let row = 0; row < length; row += 32) count += countOnes(wordAt(bits, row, length));
  return count;
}

/** Of `length` bits, writes to `kept` those where `isKept` is set. It takes a step for each clear one, as few mostly are. */
export function filterBits(bits: Uint8Array, isKept: Uint8Array, length: number, kept: Uint8Array): Uint8Array {
  kept.fill(255);
  for (let row = 0, count = 0; row < length; row += 32) {
    const mask = wordAt(isKept, row, length);
    for (let clear = mask & ~wordAt(bits, row, length); clear !== 0;) {
      const lowest = clear & (~clear + 1);
      const at = count + countOnes(mask & (lowest - 1));
      kept[at >>> 3] &= ~(1 << (at & 7));
      clear ^= lowest;
    }
    count += countOnes(mask);
  }
  return kept;
}

/** The positions of the set bits, in order. */
export function setPositions(bits: Uint8Array, length: number, allocate: Allocate = allocateFresh): Int32Array {
  const positions = allocate("int32", countBits(bits, length)) as Int32Array;
  for (let row = 0, count = 0; row < length; row += 32) {
    for (let word = wordAt(bits, row, length); word !== 0;) {
      const lowest = word & (~word + 1);
      positions[count++] = row + 31 - Math.clz32(lowest);
      word ^= lowest;
    }
  }
  return positions;
}
