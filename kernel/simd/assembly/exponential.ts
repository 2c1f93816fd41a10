// `exp` and `log` in float64, without branches or tables.
import { the, Type, Unary } from "./loops";

/** ln 2 in two parts. The first ends in enough zeros that its product with any exponent is exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

const TWO_TO_52: f64 = 4503599627370496.0;
const EXPONENT_BIAS: f64 = 1023.0;

/** Adding this rounds to a whole number, and leaves that number's biased form in the low bits. */
const ROUNDER: f64 = 1.5 * TWO_TO_52 + EXPONENT_BIAS;

@inline function plus(x: v128, addend: f64): v128 {
  return f64x2.add(x, f64x2.splat(addend));
}

@inline function times(x: v128, factor: f64): v128 {
  return f64x2.mul(x, f64x2.splat(factor));
}

/** `low + high * x` */
@inline function join(low: v128, high: v128, x: v128): v128 {
  return f64x2.add(low, f64x2.mul(high, x));
}

/** Four terms of a series, paired so that few steps wait for one another. */
@inline function cubic(x: v128, square: v128, c0: f64, c1: f64, c2: f64, c3: f64): v128 {
  return join(plus(times(x, c1), c0), plus(times(x, c3), c2), square);
}

/** With x = k ln 2 + r, exp x is 2^k times the Taylor series at r. */
class Exponential {
  @inline lanes<T>(value: v128): v128 {
    const x = f64x2.pmin(f64x2.pmax(value, f64x2.splat(-750)), f64x2.splat(710));
    const k = f64x2.nearest(times(x, Math.LOG2E));
    const r = f64x2.sub(f64x2.sub(x, times(k, LN2_HIGH)), times(k, LN2_LOW));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const low = cubic(r, r2, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120);
    const middle = cubic(r, r2, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880);
    const high = cubic(r, r2, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800.0);
    const series = plus(join(r, join(low, join(middle, high, r4), r4), r2), 1);
    // 2^k may be out of range where the result is not, so it is applied in two halves.
    const half = plus(times(k, 0.5), ROUNDER);
    const rest = plus(f64x2.sub(k, plus(half, -ROUNDER)), ROUNDER);
    return f64x2.mul(f64x2.mul(series, i64x2.shl(half, 52)), i64x2.shl(rest, 52));
  }
}

/** With x = 2^k (1 + f) and s = f / (2 + f), log x is k ln 2 plus the series of 2 atanh s. */
class Logarithm {
  @inline lanes<T>(x: v128): v128 {
    const isSubnormal = f64x2.lt(x, f64x2.splat(f64.MIN_NORMAL_VALUE));
    const normal = v128.bitselect(times(x, TWO_TO_52), x, isSubnormal);
    // Shifting the bits so puts 1 + f between the roots of a half and of two.
    const rootOfHalf = f64x2.splat(Math.SQRT1_2);
    const shifted = i64x2.add(normal, i64x2.sub(f64x2.splat(1), rootOfHalf));
    const biased = v128.or(i64x2.shr_u(shifted, 52), f64x2.splat(TWO_TO_52));
    const k = f64x2.sub(plus(biased, -TWO_TO_52 - EXPONENT_BIAS), v128.and(isSubnormal, f64x2.splat(52)));
    const f = plus(i64x2.add(v128.and(shifted, i64x2.splat(0xfffffffffffff)), rootOfHalf), -1);

    const s = f64x2.div(f, plus(f, 2));
    const z = f64x2.mul(s, s);
    const z2 = f64x2.mul(z, z);
    const z4 = f64x2.mul(z2, z2);
    const low = cubic(z, z2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9);
    const middle = cubic(z, z2, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17);
    const high = plus(times(z, 2.0 / 21), 2.0 / 19);
    const halfSquare = times(f64x2.mul(f, f), 0.5);
    const small = join(times(k, LN2_LOW), s, join(halfSquare, join(low, join(middle, high, z4), z4), z));
    const result = f64x2.add(times(k, LN2_HIGH), f64x2.sub(f, f64x2.sub(halfSquare, small)));

    const zero = f64x2.splat(0);
    const isOrdinary = v128.and(f64x2.gt(x, zero), f64x2.lt(x, f64x2.splat(Infinity)));
    const special = v128.bitselect(f64x2.splat(-Infinity), v128.or(x, f64x2.lt(x, zero)), f64x2.eq(x, zero));
    return v128.bitselect(result, special, isOrdinary);
  }
}

export function exp(_type: Type, count: usize, out: usize, a: usize): void {
  the<Unary<Exponential>>().run<f64>(count, out, a, 0, 0);
}

export function log(_type: Type, count: usize, out: usize, a: usize): void {
  the<Unary<Logarithm>>().run<f64>(count, out, a, 0, 0);
}
