// Arrow's bitmaps: a bit a row, lowest first. The bits past the last row are arbitrary.
import type { Allocate } from "../../values/allocate.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import { runKernel } from "./kernels.ts";

export function bitmapBytes(length: number): number {
  return (length + 7) >>> 3;
}

export function getBit(bits: Uint8Array, at: number): number {
  return (bits[at >>> 3] >>> (at & 7)) & 1;
}

export function setBit(bits: Uint8Array, at: number, bit: number): void {
  bits[at >>> 3] = (bits[at >>> 3] & ~(1 << (at & 7))) | (bit << (at & 7));
}

export function allocateBits(length: number, allocate: Allocate = allocateFresh): Uint8Array {
  return allocate("uint8", bitmapBytes(length)) as Uint8Array;
}

/** Spreads bits into the bytes, 0 or 1, that tiles compute on. */
export function unpackBits(bits: Uint8Array, length: number, allocate: Allocate = allocateFresh): Uint8Array {
  const flags = allocate("uint8", 16 * Math.ceil(length / 16)) as Uint8Array;
  runKernel("bitsToFlags", bits, length, { out: flags });
  return flags.subarray(0, length);
}

export function packBits(flags: Uint8Array, allocate?: Allocate): Uint8Array {
  const bits = allocateBits(flags.length, allocate);
  runKernel("flagsToBits", flags, flags.length, { out: bits });
  return bits;
}

/** Sets the bit of each row or id that is not -1. */
export function foundBits(rows: Int32Array, allocate?: Allocate): Uint8Array {
  const bits = allocateBits(rows.length, allocate);
  runKernel("signsToBits", rows, rows.length, { out: bits });
  return bits;
}

/** Writes `length` bits from the start of `source`, or ones if there is none, at bit `at` of `target`. */
export function appendBits(target: Uint8Array, at: number, source: Uint8Array | undefined, length: number): void {
  runKernel("copyBits", source, 0, length, { inOut: bytesHolding(target, at, at + length) }, at & 7);
}

export function bytesHolding(bits: Uint8Array, start: number, end: number): Uint8Array {
  return bits.subarray(start >>> 3, bitmapBytes(end));
}

/** Takes each bit from `a` where `mask` is set, and else from `b`. If that is absent, the bit is clear. */
export function blendBits(
  mask: Uint8Array,
  a: Uint8Array,
  b: Uint8Array | undefined,
  length: number,
  allocate?: Allocate,
): Uint8Array {
  const blended = allocateBits(length, allocate);
  runKernel("blendBits", mask, a, b, blended.length, { out: blended });
  return blended;
}

export function invertBits(bits: Uint8Array, length: number, allocate?: Allocate): Uint8Array {
  const out = allocateBits(length, allocate);
  runKernel("invertBits", bits, out.length, { out });
  return out;
}

/** Positions in two columns that lie end to end: in the first where the bit is set. A column may be one constant row. */
export function chosenRows(
  bits: Uint8Array,
  length: number,
  [a, b]: readonly number[],
  allocate: Allocate,
): Int32Array {
  const out = allocate("int32", length) as Int32Array;
  runKernel("rowsOfChoice", bits, length, Number(a === length), a, Number(b === length), { out });
  return out;
}

export function countBits(bits: Uint8Array, length: number): number {
  return runKernel("countSetBits", bytesHolding(bits, 0, length), length);
}

/** Of `length` bits, writes to `kept` those where `isKept` is set. */
export function filterBits(bits: Uint8Array, isKept: Uint8Array, length: number, kept: Uint8Array): Uint8Array {
  runKernel("filterClearBits", bits, isKept, length, { inOut: kept.fill(255) });
  return kept;
}

/** The positions of the set bits, in order. */
export function setPositions(bits: Uint8Array, length: number, allocate: Allocate = allocateFresh): Int32Array {
  const positions = allocate("int32", countBits(bits, length)) as Int32Array;
  runKernel("listSetBits", bits, length, { out: positions });
  return positions;
}
