// `exp` and `log` in float64, without branches.
import { the, Type, Unary } from "./loops";

/** ln 2 in two parts. The first ends in enough zeros that its product with any count of steps is exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

const TWO_TO_52: f64 = 4503599627370496.0;
const EXPONENT_BIAS: f64 = 1023.0;

const STEP_BITS = 9;
const STEPS = 1 << STEP_BITS;

/** Adding this rounds to whole steps, and leaves them in the low bits, with the bias of two exponents. */
const ROUNDER: f64 = 1.5 * TWO_TO_52 + 2 * EXPONENT_BIAS * STEPS;

/** The powers of the STEPS-th root of 2. */
const ROOTS = memory.data(8 * STEPS, 8);
for (let j = 0; j < STEPS; j++) store<f64>(rootAt(j), Math.pow(2, (j as f64) / STEPS));

function rootAt(steps: i32): usize {
  return ROOTS + 8 * (steps & (STEPS - 1));
}

function plus(x: v128, addend: f64): v128 {
  return f64x2.add(x, f64x2.splat(addend));
}

function times(x: v128, factor: f64): v128 {
  return f64x2.mul(x, f64x2.splat(factor));
}

/** `low + high * x` */
function join(low: v128, high: v128, x: v128): v128 {
  return f64x2.add(low, f64x2.mul(high, x));
}

/** Four terms of a series, paired so that few steps wait for one another. */
function cubic(x: v128, square: v128, c0: f64, c1: f64, c2: f64, c3: f64): v128 {
  return join(plus(times(x, c1), c0), plus(times(x, c3), c2), square);
}

/** With x = (k + j / STEPS) ln 2 + r, exp x is 2^k, times an entry of the table, times the Taylor series at r. */
class Exponential {
  @inline lanes<_T>(value: v128): v128 {
    const x = f64x2.pmin(f64x2.pmax(value, f64x2.splat(-750)), f64x2.splat(710));
    const bits = plus(times(x, Math.LOG2E * STEPS), ROUNDER);
    const steps = plus(bits, -ROUNDER);
    const r = f64x2.sub(f64x2.sub(x, times(steps, LN2_HIGH / STEPS)), times(steps, LN2_LOW / STEPS));
    const r2 = f64x2.mul(r, r);
    const series = join(r, join(plus(times(r, 1.0 / 6), 1.0 / 2), r2, f64x2.splat(1.0 / 24)), r2);
    const first = v128.load64_zero(rootAt(i32x4.extract_lane(bits, 0)));
    const roots = v128.load64_lane(rootAt(i32x4.extract_lane(bits, 2)), first, 1);
    // 2^k may be out of range where the result is not, so it is applied in two halves.
    const half = i64x2.shr_u(bits, STEP_BITS + 1);
    const rest = i64x2.sub(i64x2.shr_u(bits, STEP_BITS), half);
    return f64x2.mul(f64x2.mul(join(roots, roots, series), i64x2.shl(half, 52)), i64x2.shl(rest, 52));
  }
}

/** With x = 2^k (1 + f) and s = f / (2 + f), log x is k ln 2 plus the series of 2 atanh s. */
class Logarithm {
  @inline lanes<_T>(x: v128): v128 {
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
