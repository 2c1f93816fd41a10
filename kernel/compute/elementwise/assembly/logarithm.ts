// Logarithms. That of a float64 comes as the sum of two floats, which is precise enough to raise to any power.
import {
  all,
  cubic,
  highHalves,
  join,
  leading,
  linear,
  lostIn,
  lowHalves,
  plus,
  signOf,
  times,
  toFloats,
} from "./lanes";
import { forFloats, Guarded, the, Type } from "./loops";

/** ln 2 in two parts. The first is a multiple of 2^-32, so its product with any exponent or count of steps is exact. */
export const LN2_HIGH: f64 = 0.6931471803691238;
export const LN2_LOW: f64 = 1.9082149292705877e-10;

/** The same for float32. */
export const SHORT_LN2_HIGH: f64 = 0.693359375;
export const SHORT_LN2_LOW: f64 = Math.LN2 - SHORT_LN2_HIGH;

const TWO_TO_32: f64 = 4294967296.0;

/** ln(n / 512) for each n from 256 to 768, in two parts of which the first is a multiple of 2^-32. */
const FRACTIONS = memory.data(16 * 513, 16);

function logOfFraction(n: i32): usize {
  return FRACTIONS + 16 * (n - 256);
}

/** Steps to a neighbour by ln((n + 1) / n) = 2 atanh(1 / (2n + 1)). */
function extendFractions(from: i32, to: i32): void {
  const odd = ((from + to) * (to - from)) as f64;
  const high = nearest((2 / odd) * TWO_TO_32) / TWO_TO_32;
  const z = 1 / (odd * odd);
  const low = (2 - high * odd + z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7)))) / odd;
  v128.store(logOfFraction(to), f64x2.add(v128.load(logOfFraction(from)), f64x2(high, low)));
}

for (let n = 0; n < 256; n++) {
  extendFractions(512 + n, 513 + n);
  extendFractions(512 - n, 511 - n);
}

/** A centre is a float from 0.75 up to 1.5 that has 9 bits. Its 8 stored bits find a 9-bit inverse, and the log of that. */
const CENTRE_SHIFT = 44;
const INVERSES = memory.data(8 * 256, 16);
const LOGS = memory.data(16 * 256, 16);

for (let j = 0; j < 256; j++) {
  const n = j < 128 ? nearest(131072.0 / (256 + j)) : 2 * nearest(131072.0 / (256 + j));
  store<f64>(INVERSES + 8 * j, n / 512);
  v128.store(LOGS + 16 * j, v128.load(logOfFraction(n as i32)));
}

/**
 * With x = 2^k z and r = z * inverse - 1, ln x is k ln 2 - ln inverse + ln(1 + r). The inverse is so short that r is exact.
 * `Finish` is given r and two more terms, such that ln x = exact + r - r^2 / 2 + rest.
 */
export class WithLogarithm<Finish> {
  @inline lanes(x: v128, operand: v128): v128 {
    const rounded = i64x2.add(x, i64x2.splat(i64(1) << (CENTRE_SHIFT - 1)));
    const biased = i64x2.shr_u(i64x2.add(rounded, i64x2.splat(i64(1) << 51)), 52);
    const exponent = i64x2.sub(biased, i64x2.splat(1023));
    const scale = i64x2.shl(exponent, 52);
    const centre = v128.and(i64x2.sub(rounded, scale), i64x2.splat(i64(-1) << CENTRE_SHIFT));
    const first = (i32x4.extract_lane(rounded, 1) >> (CENTRE_SHIFT - 32)) & 255;
    const second = (i32x4.extract_lane(rounded, 3) >> (CENTRE_SHIFT - 32)) & 255;
    const inverse = v128.load64_lane(INVERSES + 8 * second, v128.load64_zero(INVERSES + 8 * first), 1);
    const firstLog = v128.load(LOGS + 16 * first);
    const secondLog = v128.load(LOGS + 16 * second);

    const r = join<f64>(plus<f64>(f64x2.mul(centre, inverse), -1), f64x2.sub(i64x2.sub(x, scale), centre), inverse);
    const r2 = f64x2.mul(r, r);
    const series = join<f64>(
      linear<f64>(r, 1.0 / 3, -1.0 / 4),
      cubic<f64>(r, r2, 1.0 / 5, -1.0 / 6, 1.0 / 7, -1.0 / 8),
      r2,
    );
    const k = toFloats(exponent);
    const exact = f64x2.sub(times<f64>(k, LN2_HIGH), lowHalves(firstLog, secondLog));
    const low = f64x2.sub(times<f64>(k, LN2_LOW), highHalves(firstLog, secondLog));
    return the<Finish>().finish(exact, r, join<f64>(low, series, f64x2.mul(r2, r)), operand);
  }
}

/** Adds the terms up, with a small correction. */
class Rounded {
  @inline finish(exact: v128, r: v128, rest: v128, correction: v128): v128 {
    const high = f64x2.add(exact, r);
    const low = f64x2.add(lostIn<f64>(high, exact, r), join<f64>(correction, times<f64>(r, -0.5), r));
    return f64x2.add(high, f64x2.add(low, rest));
  }
}

/** Hands `Use` the logarithm as 26 leading bits and the rest, right to about 68 bits in all. */
export class Precise<Use> {
  @inline finish(exact: v128, r: v128, rest: v128, operand: v128): v128 {
    const first = f64x2.add(exact, r);
    const head = leading(r);
    const half = f64x2.mul(times<f64>(head, -0.5), head);
    const second = f64x2.add(first, half);
    const lost = f64x2.add(lostIn<f64>(first, exact, r), lostIn<f64>(second, first, half));
    const low = join<f64>(f64x2.add(lost, rest), times<f64>(f64x2.sub(r, head), -0.5), f64x2.add(r, head));
    const high = leading(f64x2.add(second, low));
    return the<Use>().of(high, f64x2.add(f64x2.sub(second, high), low), operand);
  }
}

export function isPositiveNormal<T>(x: v128): v128 {
  const least = sizeof<T>() == 4 ? (f32.MIN_NORMAL_VALUE as f64) : f64.MIN_NORMAL_VALUE;
  return v128.and(v128.ge<T>(x, all<T>(least)), v128.lt<T>(x, all<T>(Infinity)));
}

/** For float32. With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) is the series of 2 atanh s, which is f and a rest. */
class ShortLogarithm<Base> {
  @inline lanes(x: v128): v128 {
    const exponent = i32x4.shr_s(i32x4.sub(x, all<f32>(Math.SQRT1_2)), 23);
    const f = plus<f32>(i32x4.sub(x, i32x4.shl(exponent, 23)), -1);
    const s = f32x4.div(f, plus<f32>(f, 2));
    const z = f32x4.mul(s, s);
    const halfSquare = times<f32>(f32x4.mul(f, f), 0.5);
    const series = join<f32>(halfSquare, cubic<f32>(z, f32x4.mul(z, z), 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9), z);
    return the<Base>().ofShort(f32x4.convert_i32x4_s(exponent), f, f32x4.sub(f32x4.mul(s, series), halfSquare));
  }
}

class Natural {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return isPositiveNormal<T>(x);
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    if (sizeof<T>() == 4) return the<ShortLogarithm<Natural>>().lanes(x);
    return the<WithLogarithm<Rounded>>().lanes(x, f64x2.splat(0));
  }

  @inline ofShort(k: v128, f: v128, rest: v128): v128 {
    return f32x4.add(times<f32>(k, SHORT_LN2_HIGH), f32x4.add(f, f32x4.add(rest, times<f32>(k, SHORT_LN2_LOW))));
  }

  @inline one<T>(x: T, _y: T): T {
    return Math.log(x as f64) as T;
  }
}

export class OfOnePlus {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return isPositiveNormal<T>(plus<T>(x, 1));
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    return v128.or(this.ofSum(x, f64x2.splat(0)), signOf<T>(x));
  }

  @inline ofSum(x: v128, small: v128): v128 {
    const sum = plus<f64>(x, 1);
    const lost = f64x2.add(f64x2.sub(x, plus<f64>(sum, -1)), small);
    return the<WithLogarithm<Rounded>>().lanes(sum, f64x2.div(lost, sum));
  }

  @inline one<T>(x: T, _y: T): T {
    return Math.log1p(x) as T;
  }
}

/** Multiplies by a factor in two parts, so that the logarithm of a power of the base is exact. */
function scaled(high: v128, low: v128, factorHigh: f64, factorLow: f64): v128 {
  const small = f64x2.add(times<f64>(high, factorLow), times<f64>(low, factorHigh + factorLow));
  return f64x2.add(times<f64>(high, factorHigh), small);
}

/** (f + rest) times a factor. `near` is a power of 2 near that, whose product is exact. */
function shortScaled(f: v128, rest: v128, near: f64, factor: f64): v128 {
  return f32x4.add(times<f32>(f, near), f32x4.add(times<f32>(f, factor - near), times<f32>(rest, factor)));
}

class Two {
  @inline of(high: v128, low: v128, _operand: v128): v128 {
    return scaled(high, low, 1.4426950216293335, 1.9259629911266175e-8);
  }

  @inline ofShort(k: v128, f: v128, rest: v128): v128 {
    return f32x4.add(k, shortScaled(f, rest, 1, Math.LOG2E));
  }

  @inline one(x: f64): f64 {
    return Math.log2(x);
  }
}

/** Its product with an exponent is exact in float32. */
const SHORT_LOG10_OF_2: f64 = 0.30078125;

class Ten {
  @inline of(high: v128, low: v128, _operand: v128): v128 {
    return scaled(high, low, 0.4342944771051407, 4.798111141615973e-9);
  }

  @inline ofShort(k: v128, f: v128, rest: v128): v128 {
    const small = f32x4.add(
      shortScaled(f, rest, 0.5, Math.LOG10E),
      times<f32>(k, Math.LN2 * Math.LOG10E - SHORT_LOG10_OF_2),
    );
    return f32x4.add(times<f32>(k, SHORT_LOG10_OF_2), small);
  }

  @inline one(x: f64): f64 {
    return Math.log10(x);
  }
}

class InBase<Base> {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return isPositiveNormal<T>(x);
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    if (sizeof<T>() == 4) return the<ShortLogarithm<Base>>().lanes(x);
    return the<WithLogarithm<Precise<Base>>>().lanes(x, x);
  }

  @inline one<T>(x: T, _y: T): T {
    return the<Base>().one(x) as T;
  }
}

export function log(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Natural>>(type, count, out, a, a);
}

export function log1p(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<OfOnePlus>>().run<f64>(count, out, a, a, 0);
}

export function log2(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<InBase<Two>>>(type, count, out, a, a);
}

export function log10(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<InBase<Ten>>>(type, count, out, a, a);
}
