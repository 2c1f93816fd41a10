// Bitmaps. A kernel may read a word past the last row, but writes no byte past it.
import { int32At, isMissing } from "../../runtime/assembly/layout";

function lowBits(count: i32): u64 {
  return count < 64 ? ((<u64>1) << count) - 1 : u64.MAX_VALUE;
}

/** The 64 bits from `row`, a multiple of 64, with those past the last row clear. */
function wordAt(bits: usize, row: i32, length: i32): u64 {
  return load<u64>(bits + (row >> 3)) & lowBits(length - row);
}

/** At least 57 bits from any row. A bitmap of 0 has them all set. */
function bitsFrom(bits: usize, row: i32): u64 {
  return bits ? load<u64>(bits + (row >> 3)) >> (row & 7) : u64.MAX_VALUE;
}

function bitAt(bits: usize, row: i32): i32 {
  return ((<i32>load<u8>(bits + (row >> 3))) >> (row & 7)) & 1;
}

function storeBit(bits: usize, row: i32, bit: i32): void {
  const byte = bits + (row >> 3);
  store<u8>(byte, ((<i32>load<u8>(byte)) & ~(1 << (row & 7))) | (bit << (row & 7)));
}

/** Stores the eight bits from `row`, a multiple of 8, with those past the last row clear. */
function storeByte(bits: usize, row: i32, length: i32, byte: i32): void {
  store<u8>(bits + (row >> 3), byte & ((1 << min(length - row, 8)) - 1));
}

/** Writes a byte, 0 or 1, for each bit, and for as many more as make a multiple of 16. */
export function bitsToFlags(bits: usize, length: i32, out: usize): void {
  const halves = i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const places = i64x2.splat(0x8040201008040201);
  for (let row = 0; row < length; row += 16) {
    const spread = i8x16.swizzle(v128.load16_splat(bits + (row >> 3)), halves);
    v128.store(out + row, i8x16.min_u(v128.and(spread, places), i8x16.splat(1)));
  }
}

export function flagsToBits(flags: usize, length: i32, out: usize): void {
  let row = 0;
  for (; row + 16 <= length; row += 16) store<u16>(out + (row >> 3), sixteenFlags(flags + row));
  for (; row < length; row += 8) storeByte(out, row, length, sixteenFlags(flags + row));
}

function sixteenFlags(flags: usize): i32 {
  return i8x16.bitmask(i16x8.shl(v128.load(flags), 7));
}

/** Sets the bit of each int32 that is not negative. */
export function signsToBits(numbers: usize, length: i32, out: usize): void {
  let row = 0;
  for (; row + 16 <= length; row += 16, numbers += 64)
    store<u16>(out + (row >> 3), ~i8x16.bitmask(i8x16.narrow_i16x8_s(eightSigns(numbers), eightSigns(numbers + 32))));
  for (; row < length; row += 8, numbers += 32) storeByte(out, row, length, ~i16x8.bitmask(eightSigns(numbers)));
}

function eightSigns(numbers: usize): v128 {
  return i16x8.narrow_i32x4_s(v128.load(numbers), v128.load(numbers, 16));
}

/** A lane of ones for each of four floats that is not NaN. */
function fourNumbers(values: usize, width: usize): v128 {
  const first = v128.load(values);
  if (width == 4) return f32x4.eq(first, first);
  const second = v128.load(values, 16);
  return v128.shuffle<i32>(f64x2.eq(first, first), f64x2.eq(second, second), 0, 2, 4, 6);
}

/** Sets the bit of each float of `width` bytes that is not NaN. */
export function numbersToBits(values: usize, width: usize, length: i32, out: usize): void {
  for (let row = 0; row < length; row += 8, values += 8 * width) {
    const low = i32x4.bitmask(inline.always(fourNumbers(values, width)));
    storeByte(out, row, length, low | (i32x4.bitmask(inline.always(fourNumbers(values + 4 * width, width))) << 4));
  }
}

/** Copies `length` bits from bit `from` of `bits` to bit `at` of `out`. */
export function copyBits(bits: usize, from: i32, length: i32, out: usize, at: i32): void {
  const end = from + length;
  for (; from < end && at & 7; from++) storeBit(out, at++, (<i32>bitsFrom(bits, from)) & 1);
  for (out += at >> 3; from + 64 <= end; from += 56, out += 7) store<u64>(out, bitsFrom(bits, from));
  for (; from < end; from += 8) store<u8>(out++, <u8>bitsFrom(bits, from));
}

/** The bits of 16 rows, in a bitmap of one vector. */
function sixteenBits(bitmap: v128, rows: usize): i32 {
  const low = i16x8.narrow_i32x4_s(v128.load(rows), v128.load(rows, 16));
  const places = i8x16.narrow_i16x8_s(low, i16x8.narrow_i32x4_s(v128.load(rows, 32), v128.load(rows, 48)));
  const masks = i8x16.swizzle(i64x2.splat(0x8040201008040201), v128.and(places, i8x16.splat(7)));
  return i8x16.bitmask(i8x16.eq(v128.and(i8x16.swizzle(bitmap, i8x16.shr_u(places, 3)), masks), masks));
}

function fourBits(bits: usize, rows: usize): i32 {
  const low = bitAt(bits, load<i32>(rows)) | (bitAt(bits, load<i32>(rows, 4)) << 1);
  return low | (bitAt(bits, load<i32>(rows, 8)) << 2) | (bitAt(bits, load<i32>(rows, 12)) << 3);
}

/** Writes the bits of `rows` from bit `at` of `out`. The bitmap has `size` bytes. */
export function gatherBits(bits: usize, size: i32, rows: usize, count: i32, out: usize, at: i32): void {
  const end = rows + (count << 2);
  for (; rows < end && at & 7; rows += 4) storeBit(out, at++, bitAt(bits, load<i32>(rows)));
  out += at >> 3;
  if (size <= 16 && rows + 64 <= end) {
    const bitmap = v128.load(bits);
    do {
      store<u16>(out, inline.always(sixteenBits(bitmap, rows)));
      out += 2;
    } while ((rows += 64) + 64 <= end);
  }
  for (; rows + 32 <= end; rows += 32) {
    store<u8>(out++, inline.always(fourBits(bits, rows)) | (inline.always(fourBits(bits, rows + 16)) << 4));
  }
  if (rows < end) store<u8>(out, 0);
  for (at = 0; rows < end; rows += 4) storeBit(out, at++, bitAt(bits, load<i32>(rows)));
}

/** Takes each bit from `a` where `mask` is set, and else from `b`. A `b` of 0 has none set. */
export function blendBits(mask: usize, a: usize, b: usize, bytes: usize, out: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(out + at, blendAt(mask, a, b, at));
  for (; at < bytes; at++) v128.store8_lane(out + at, blendAt(mask, a, b, at), 0);
}

function blendAt(mask: usize, a: usize, b: usize, at: usize): v128 {
  return v128.bitselect(v128.load(a + at), b ? v128.load(b + at) : i32x4.splat(0), v128.load(mask + at));
}

export function invertBits(bits: usize, bytes: usize, out: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(out + at, v128.not(v128.load(bits + at)));
  for (; at < bytes; at++) store<u8>(out + at, ~load<u8>(bits + at));
}

export function countSetBits(bits: usize, length: i32): i32 {
  let count = 0;
  for (let row = 0; row < length; row += 64) count += <i32>popcnt(wordAt(bits, row, length));
  return count;
}

/** For each four bits, the places of those that are set. */
const PLACES = memory.data<i32>([
  0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0, 3, 0, 0, 0, 0, 3, 0,
  0, 1, 3, 0, 0, 0, 1, 3, 0, 2, 3, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 0, 1, 2, 3,
]);

/** From this many set bits in a word, listing four at a time is quicker than finding each. */
const MANY_BITS: u64 = 16;

function listFour(word: u64, first: v128, out: usize): usize {
  const four = (<u32>word) & 15;
  v128.store(out, i32x4.add(v128.load(four << 4, PLACES), first));
  return out + (popcnt(four) << 2);
}

/** It may write four positions too many. */
export function listSetBits(bits: usize, length: i32, out: usize): void {
  const step = i32x4.splat(4);
  for (let row = 0; row < length; row += 64) {
    let word = wordAt(bits, row, length);
    if (popcnt(word) < MANY_BITS) {
      for (; word != 0; word &= word - 1, out += 4) store<i32>(out, row + <i32>ctz(word));
      continue;
    }
    let first = i32x4.splat(row - 4);
    let left = 4;
    do {
      out = inline.always(listFour(word, (first = i32x4.add(first, step)), out));
      out = inline.always(listFour(word >> 4, (first = i32x4.add(first, step)), out));
      out = inline.always(listFour(word >> 8, (first = i32x4.add(first, step)), out));
      out = inline.always(listFour(word >> 12, (first = i32x4.add(first, step)), out));
      word >>= 16;
    } while (--left);
  }
}

/** Of the bits where `isKept` is set, clears in `out` those that are clear. It takes a step for each, as few mostly are. */
export function filterClearBits(bits: usize, isKept: usize, length: i32, out: usize): void {
  for (let row = 0, count = 0; row < length; row += 64) {
    const mask = wordAt(isKept, row, length);
    for (let clear = mask & ~wordAt(bits, row, length); clear != 0; clear &= clear - 1) {
      storeBit(out, count + <i32>popcnt(mask & ~clear & (clear - 1)), 0);
    }
    count += <i32>popcnt(mask);
  }
}

/** Writes `value` over each int32 whose bit is clear. */
export function fillWhereClear(bits: usize, length: i32, numbers: usize, value: i32): void {
  for (let row = 0; row < length; row += 64) {
    for (let clear = ~load<u64>(bits + (row >> 3)) & lowBits(length - row); clear != 0; clear &= clear - 1) {
      store<i32>(numbers + ((row + <i32>ctz(clear)) << 2), value);
    }
  }
}

/** Writes a flag for each list: whether any of its items has its bit set. */
export function anyBitOfLists(bits: usize, offsets: usize, length: i32, out: usize): void {
  for (let row = 0; row < length; row++) {
    let any = 0;
    for (let at = int32At(offsets, row), end = int32At(offsets, row + 1); at < end; at++) any |= bitAt(bits, at);
    store<u8>(out + row, any);
  }
}

/** Writes positions in two columns that lie end to end: in the first where the bit is set. A constant has a step of 0. */
export function rowsOfChoice(bits: usize, length: i32, stepA: i32, firstB: i32, stepB: i32, out: usize): void {
  for (let row = 0; row < length; row++) {
    store<i32>(out + (row << 2), select<i32>(firstB + row * stepB, row * stepA, isMissing(bits, row)));
  }
}
