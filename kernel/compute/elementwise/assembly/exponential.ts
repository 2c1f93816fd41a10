// Exponentials and powers.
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
  ROUNDER,
  signOf,
  times,
} from "./lanes";
import {
  isPositiveNormal,
  LN2_HIGH,
  LN2_LOW,
  Precise,
  SHORT_LN2_HIGH,
  SHORT_LN2_LOW,
  WithLogarithm,
} from "./logarithm";
import { forFloats, forTypes, Guarded, OneByOne, the, Type, Unary } from "./loops";

const STEP_BITS = 9;
const STEPS = 1 << STEP_BITS;

/** Adding this rounds to whole steps, and leaves them in the low bits, with the bias of two exponents. */
const STEP_ROUNDER: f64 = ROUNDER + 2 * 1023.0 * STEPS;

/** The same for whole powers of 2 in float32. */
const SHORT_ROUNDER: f64 = 12582912.0 + 2 * 127;

/** Past this, an exponential is 0 or infinite. */
const LARGEST_EXPONENT: f64 = 750;

/** The powers of the STEPS-th root of 2, each followed by the fraction of itself that rounding took from it. */
const ROOTS = memory.data(16 * STEPS, 16);

function rootAt(steps: i32): usize {
  return ROOTS + 16 * (steps & (STEPS - 1));
}

/** How far a logarithm falls short of a number of steps. */
class Shortfall {
  @inline of(high: v128, low: v128, steps: v128): v128 {
    const gap = f64x2.sub(times<f64>(steps, LN2_HIGH / STEPS), high);
    return f64x2.add(f64x2.sub(gap, low), times<f64>(steps, LN2_LOW / STEPS));
  }
}

for (let j = 0; j < STEPS; j++) {
  const root = f64x2.splat(Math.pow(2, (j as f64) / STEPS));
  v128.store(rootAt(j), lowHalves(root, the<WithLogarithm<Precise<Shortfall>>>().lanes(root, f64x2.splat(j))));
}

function clamp<T>(x: v128, limit: f64): v128 {
  return v128.pmin<T>(v128.pmax<T>(x, all<T>(-limit)), all<T>(limit));
}

class Exponential {
  @inline lanes<T>(x: v128): v128 {
    if (sizeof<T>() == 4) return this.short(clamp<f32>(x, 105));
    return this.ofSum(x, f64x2.splat(0));
  }

  /** With x + small = (k + j / STEPS) ln 2 + r, the result is 2^k, times a root of 2, times the Taylor series at r. */
  @inline ofSum(value: v128, small: v128): v128 {
    const x = clamp<f64>(value, LARGEST_EXPONENT);
    const bits = plus<f64>(times<f64>(x, Math.LOG2E * STEPS), STEP_ROUNDER);
    const steps = plus<f64>(bits, -STEP_ROUNDER);
    const correction = f64x2.sub(times<f64>(steps, LN2_LOW / STEPS), small);
    const r = f64x2.sub(f64x2.sub(x, times<f64>(steps, LN2_HIGH / STEPS)), correction);
    return this.scaled(r, bits);
  }

  /** e^r times the root of 2 that the steps in `bits` leave over. */
  @inline significand(r: v128, bits: v128): v128 {
    const r2 = f64x2.mul(r, r);
    const first = v128.load(rootAt(i32x4.extract_lane(bits, 0)));
    const second = v128.load(rootAt(i32x4.extract_lane(bits, 2)));
    const higher = join<f64>(linear<f64>(r, 1.0 / 2, 1.0 / 6), r2, f64x2.splat(1.0 / 24));
    const series = join<f64>(f64x2.add(r, highHalves(first, second)), higher, r2);
    const roots = lowHalves(first, second);
    return join<f64>(roots, roots, series);
  }

  /** e^r times 2 to the number of steps that is in `bits`. */
  @inline scaled(r: v128, bits: v128): v128 {
    // 2^k may be out of range where the result is not, so it is applied in two halves.
    const half = i64x2.shr_u(bits, STEP_BITS + 1);
    const rest = i64x2.sub(i64x2.shr_u(bits, STEP_BITS), half);
    return f64x2.mul(f64x2.mul(this.significand(r, bits), i64x2.shl(half, 52)), i64x2.shl(rest, 52));
  }

  /** The same without a table. */
  @inline short(x: v128): v128 {
    const bits = plus<f32>(times<f32>(x, Math.LOG2E), SHORT_ROUNDER);
    const k = plus<f32>(bits, -SHORT_ROUNDER);
    const r = f32x4.sub(f32x4.sub(x, times<f32>(k, SHORT_LN2_HIGH)), times<f32>(k, SHORT_LN2_LOW));
    return this.shortScaled(r, bits);
  }

  /** e^r times the power of 2 that is in `bits`. */
  @inline shortScaled(r: v128, bits: v128): v128 {
    const r2 = f32x4.mul(r, r);
    const highest = cubic<f32>(r, r2, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
    const series = plus<f32>(join<f32>(r, join<f32>(linear<f32>(r, 1.0 / 2, 1.0 / 6), highest, r2), r2), 1);
    const half = i32x4.shr_u(bits, 1);
    return f32x4.mul(f32x4.mul(series, i32x4.shl(half, 23)), i32x4.shl(i32x4.sub(bits, half), 23));
  }
}

class PowerOfTwo {
  @inline lanes<T>(value: v128): v128 {
    const x = clamp<T>(value, sizeof<T>() == 4 ? 151 : 1080);
    if (sizeof<T>() == 4) {
      const bits = plus<f32>(x, SHORT_ROUNDER);
      return the<Exponential>().shortScaled(times<f32>(f32x4.sub(x, plus<f32>(bits, -SHORT_ROUNDER)), Math.LN2), bits);
    }
    const bits = plus<f64>(times<f64>(x, STEPS), STEP_ROUNDER);
    const rest = f64x2.sub(x, times<f64>(plus<f64>(bits, -STEP_ROUNDER), 1.0 / STEPS));
    return the<Exponential>().scaled(times<f64>(rest, Math.LN2), bits);
  }
}

/** The exponential of a logarithm times a power. */
class Raise {
  @inline of(high: v128, low: v128, power: v128): v128 {
    const head = leading(power);
    const product = f64x2.mul(high, head);
    const small = join<f64>(f64x2.mul(high, f64x2.sub(power, head)), low, power);
    const sum = f64x2.add(product, small);
    const isInRange = f64x2.lt(f64x2.abs(product), f64x2.splat(LARGEST_EXPONENT));
    const lost = v128.and(lostIn<f64>(sum, product, small), isInRange);
    return the<Exponential>().ofSum(v128.bitselect(sum, product, isInRange), lost);
  }
}

function isWhole(x: v128): v128 {
  return f64x2.eq(f64x2.nearest(x), x);
}

class FloatPower {
  @inline isUsual<T>(base: v128, power: v128): v128 {
    return v128.and(isPositiveNormal<T>(f64x2.abs(base)), f64x2.lt(f64x2.abs(power), f64x2.splat(Infinity)));
  }

  @inline lanes<T>(base: v128, power: v128): v128 {
    const magnitude = the<WithLogarithm<Precise<Raise>>>().lanes(f64x2.abs(base), power);
    const sign = v128.andnot(signOf<T>(base), isWhole(times<T>(power, 0.5)));
    // A mask of ones is a NaN.
    const isComplex = v128.andnot(f64x2.lt(base, f64x2.splat(0)), isWhole(power));
    return v128.or(magnitude, v128.or(sign, isComplex));
  }

  @inline one<T>(base: T, power: T): T {
    // Here C and NumPy differ from JavaScript, which gives NaN.
    if (base == 1 || (base == -1 && abs<T>(power) == Infinity)) return 1 as T;
    return Math.pow(base, power) as T;
  }
}

class IntegerPower {
  @inline one<T>(base: T, power: T): T {
    if (power < 0) unreachable();
    let result: u64 = 1;
    for (let square = base as u64, bits = power as u64; bits != 0; bits >>= 1, square *= square) {
      if (bits & 1) result *= square;
    }
    return result as T;
  }
}

/** Below this magnitude, an exponential is a normal number. */
const LARGEST_USUAL: f64 = 700;

/** `Exponential` for such float64 values, with the same results. They need no clamp, and 2^k is added to the exponent. */
class UsualExponential {
  @inline lanes<_T>(x: v128): v128 {
    const bits = plus<f64>(times<f64>(x, Math.LOG2E * STEPS), STEP_ROUNDER);
    const steps = plus<f64>(bits, -STEP_ROUNDER);
    const r = f64x2.sub(f64x2.sub(x, times<f64>(steps, LN2_HIGH / STEPS)), times<f64>(steps, LN2_LOW / STEPS));
    const power = i64x2.shl(i64x2.shr_u(bits, STEP_BITS), 52);
    return i64x2.add(the<Exponential>().significand(r, bits), i64x2.sub(power, i64x2.splat(2046 << 52)));
  }
}

function areUsual(count: usize, values: usize): bool {
  const end = values + 8 * count;
  const limit = f64x2.splat(LARGEST_USUAL);
  let areBelow = i64x2.splat(-1);
  do {
    const low = f64x2.lt(f64x2.abs(v128.load(values)), limit);
    areBelow = v128.and(areBelow, v128.and(low, f64x2.lt(f64x2.abs(v128.load(values, 16)), limit)));
  } while ((values += 32) < end);
  return i64x2.all_true(areBelow);
}

export function exp(type: Type, count: usize, out: usize, a: usize): void {
  if (type == Type.Float64 && areUsual(count, a)) the<Unary<UsualExponential>>().run<f64>(count, out, a, 0, 0);
  else forFloats<Unary<Exponential>>(type, count, out, a, 0);
}

export function exp2(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<PowerOfTwo>>(type, count, out, a, 0);
}

export function pow(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  if (type == Type.Float64) the<Guarded<FloatPower>>().run<f64>(count, out, a, b, 0);
  else forTypes<OneByOne<IntegerPower>>(type, count, out, a, b);
}
