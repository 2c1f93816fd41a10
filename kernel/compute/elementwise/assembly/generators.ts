// Sources of values, of 64 bits but for one. Each fills `out` with the `count` values from flat index `first` on, so a value depends on
// its index alone. The caller writes the leading fields of a source's state.
import { STRIDE, the } from "./loops";

@unmanaged
class Ramp<T> {
  start: T;
  step: T;
}

export function integerRamp(ramp: Ramp<i64>, out: usize, first: f64, count: usize): void {
  const start = ramp.start + (first as i64) * ramp.step;
  const step = i64x2.splat(2 * ramp.step);
  let values = i64x2(start, start + ramp.step);
  for (const end = out + 8 * count; out < end; out += 32) {
    const next = i64x2.add(values, step);
    v128.store(out, values);
    v128.store(out, next, 16);
    values = i64x2.add(next, step);
  }
}

export function floatRamp(ramp: Ramp<f64>, out: usize, first: f64, count: usize): void {
  const start = f64x2.splat(ramp.start);
  const step = f64x2.splat(ramp.step);
  let low = f64x2(first, first + 1);
  let high = f64x2(first + 2, first + 3);
  const end = out + 8 * count;
  do {
    v128.store(out, f64x2.add(f64x2.mul(low, step), start));
    v128.store(out, f64x2.add(f64x2.mul(high, step), start), 16);
    low = f64x2.add(low, f64x2.splat(4));
    high = f64x2.add(high, f64x2.splat(4));
  } while ((out += 32) < end);
}

/** Each span of this many words of 64 bits is seeded by itself. Changing it changes every seeded array. */
const SPAN: usize = 512;
export const SPAN_BYTES: usize = 8 * SPAN;
export const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

export const STATE_BYTES: usize = STRIDE + SPAN_BYTES;

/** After `STRIDE` bytes comes the last span that was used in part, since the next tile most often goes on in it. */
@unmanaged
export class Random {
  seed: u64;
  low: u64;
  /** How many different integers there are. 0 stands for 2^64. */
  range: u64;
  /** One more than the number of the span that is kept. */
  kept: u64;
}

/** The finalizer of SplitMix64. */
export function mix(counter: u64): u64 {
  counter = (counter ^ (counter >> 30)) * 0xbf58476d1ce4e5b9;
  counter = (counter ^ (counter >> 27)) * 0x94d049bb133111eb;
  return counter ^ (counter >> 31);
}

function twoWords(counter: u64, word: u64): v128 {
  return i64x2(mix(counter + word * GOLDEN_RATIO), mix(counter + (word + 1) * GOLDEN_RATIO));
}

function rotate(words: v128): v128 {
  return v128.or(i64x2.shl(words, 45), i64x2.shr_u(words, 19));
}

/**
 * Runs xoshiro256+ in four lanes, since one vector's steps would wait for one another.
 * Returns what `Draw.store` last returned.
 */
export function drawSpan<Draw>(counter: u64, out: usize, low: v128, range: v128): v128 {
  let a0 = twoWords(counter, 0),
    a1 = twoWords(counter, 2),
    a2 = twoWords(counter, 4),
    a3 = twoWords(counter, 6);
  let b0 = twoWords(counter, 8),
    b1 = twoWords(counter, 10),
    b2 = twoWords(counter, 12),
    b3 = twoWords(counter, 14);
  let least = i32x4.splat(-1);
  const bytes = the<Draw>().bytesPerDraw();
  const end = out + SPAN_BYTES;
  do {
    least = the<Draw>().store(out, i64x2.add(a0, a3), low, range, least);
    const a20 = v128.xor(a2, a0);
    const a31 = v128.xor(a3, a1);
    a2 = v128.xor(a20, i64x2.shl(a1, 17));
    a1 = v128.xor(a1, a20);
    a0 = v128.xor(a0, a31);
    a3 = rotate(a31);

    least = the<Draw>().store(out + bytes, i64x2.add(b0, b3), low, range, least);
    const b20 = v128.xor(b2, b0);
    const b31 = v128.xor(b3, b1);
    b2 = v128.xor(b20, i64x2.shl(b1, 17));
    b1 = v128.xor(b1, b20);
    b0 = v128.xor(b0, b31);
    b3 = rotate(b31);
  } while ((out += 2 * bytes) < end);
  return least;
}

/** The top 52 bits become the mantissa of a float from 1 to 2. */
export class Fractions {
  @inline bytesPerDraw(): usize {
    return 16;
  }

  @inline store(out: usize, bits: v128, one: v128, _range: v128, least: v128): v128 {
    v128.store(out, f64x2.sub(v128.or(i64x2.shr_u(bits, 12), one), one));
    return least;
  }

  fill(_random: Random, counter: u64, out: usize): void {
    const one = f64x2.splat(1);
    drawSpan<Fractions>(counter, out, one, one);
  }
}

/** Each half of a draw gives a float32, from its top 24 bits. */
class SingleFractions {
  @inline bytesPerDraw(): usize {
    return 16;
  }

  @inline store(out: usize, bits: v128, unit: v128, _range: v128, least: v128): v128 {
    v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 8)), unit));
    return least;
  }

  fill(_random: Random, counter: u64, out: usize): void {
    const unit = f32x4.splat(1.0 / 0x1000000);
    drawSpan<SingleFractions>(counter, out, unit, unit);
  }
}

/** A range up to this takes 32 bits a value, and leaves out the generator's weak lowest bits. */
const NARROW_RANGE: u64 = 1 << 22;

/** Lemire's method: the high half of bits times range, unless the low half falls among the few that would bias it. */
class Integers {
  @inline bytesPerDraw(): usize {
    return 32;
  }

  @inline store(out: usize, bits: v128, low: v128, range: v128, least: v128): v128 {
    const first = i64x2.extmul_low_i32x4_u(bits, range);
    const second = i64x2.extmul_high_i32x4_u(bits, range);
    v128.store(out, i64x2.add(i64x2.shr_u(first, 32), low));
    v128.store(out, i64x2.add(i64x2.shr_u(second, 32), low), 16);
    return i32x4.min_u(least, i32x4.min_u(first, second));
  }

  fill(random: Random, counter: u64, out: usize): void {
    if (random.range - 1 < NARROW_RANGE) {
      const range = random.range as u32;
      const least = drawSpan<Integers>(counter, out, i64x2.splat(random.low), i32x4.splat(range));
      const lowHalf = min(i32x4.extract_lane(least, 0) as u32, i32x4.extract_lane(least, 2) as u32);
      // One rejected value rejects the span, which keeps branches out of the loop and the result unbiased.
      if (lowHalf >= range || lowHalf >= (0 - range) % range) return;
    }
    fillOneByOne(random.low, random.range, mix(counter + 16 * GOLDEN_RATIO), out);
  }
}

function fillOneByOne(low: u64, range: u64, counter: u64, out: usize): void {
  const biased = range == 0 ? 0 : (0 - range) % range;
  for (const end = out + SPAN_BYTES; out < end; counter += GOLDEN_RATIO) {
    const bits = mix(counter);
    if (bits * range < biased) continue;
    store<u64>(out, low + (range == 0 ? bits : highProduct(bits, range)));
    out += 8;
  }
}

export function highProduct(a: u64, b: u64): u64 {
  const half: u64 = 0xffffffff;
  const middle = (a >> 32) * (b & half) + (((a & half) * (b & half)) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & half) * (b >> 32) + (middle & half)) >> 32);
}

function fillBytes<Draw>(random: Random, out: usize, first: u64, bytes: usize): void {
  const keptValues = changetype<usize>(random) + STRIDE;
  const key = mix(random.seed + GOLDEN_RATIO);
  for (let span = first / SPAN_BYTES, skipped = (first % SPAN_BYTES) as usize; bytes > 0; span++, skipped = 0) {
    const taken = min(SPAN_BYTES - skipped, bytes);
    // A span uses 17 words of the SplitMix64 sequence.
    const counter = key + 17 * span * GOLDEN_RATIO;
    if (taken == SPAN_BYTES) {
      the<Draw>().fill(random, counter, out);
    } else {
      if (random.kept != span + 1) the<Draw>().fill(random, counter, keptValues);
      random.kept = span + 1;
      memory.copy(out, keptValues + skipped, taken);
    }
    out += taken;
    bytes -= taken;
  }
}

export function fillSpans<Draw>(random: Random, out: usize, first: u64, count: usize): void {
  fillBytes<Draw>(random, out, 8 * first, 8 * count);
}

export function randomSingleFractions(random: Random, out: usize, first: f64, count: usize): void {
  fillBytes<SingleFractions>(random, out, 4 * (first as u64), 4 * count);
}

export function randomFractions(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Fractions>(random, out, first as u64, count);
}

export function randomIntegers(random: Random, out: usize, first: f64, count: usize): void {
  fillSpans<Integers>(random, out, first as u64, count);
}
