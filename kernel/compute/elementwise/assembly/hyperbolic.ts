// The hyperbolic functions and their inverses, and e^x - 1.
import { all, cubic, join, linear, lostIn, plus, ROUNDER, signOf, times } from "./lanes";
import { LN2_HIGH, LN2_LOW, OfOnePlus, SHORT_LN2_HIGH, SHORT_LN2_LOW } from "./logarithm";
import { forFloats, Guarded, the, Type } from "./loops";

/**
 * With x = k ln 2 + t, each function is a weighted sum of cosh t and sinh t. `Sum` is given 2^k and 2^-k,
 * and r, `even` and `odd` such that cosh t = 1 + even and sinh t = r + odd.
 */
class Hyperbolic<Sum> {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return v128.lt<T>(v128.abs<T>(the<Sum>().argument<T>(x)), all<T>(sizeof<T>() == 8 ? 708 : 86));
  }

  @inline lanes<T>(value: v128, _y: v128): v128 {
    const isLong = sizeof<T>() == 8;
    const x = the<Sum>().argument<T>(value);
    // This leaves k in the low bits, with the bias of an exponent.
    const rounder = isLong ? ROUNDER + 1023 : 12582912.0 + 127;
    const bits = plus<T>(times<T>(x, Math.LOG2E), rounder);
    const k = plus<T>(bits, -rounder);
    const r = v128.sub<T>(x, times<T>(k, isLong ? LN2_HIGH : SHORT_LN2_HIGH));
    const small = times<T>(k, isLong ? -LN2_LOW : -SHORT_LN2_LOW);
    const t = v128.add<T>(r, small);
    const z = v128.mul<T>(t, t);
    const z2 = v128.mul<T>(z, z);
    let even = cubic<T>(z, z2, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320);
    let odd = cubic<T>(z, z2, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880);
    if (isLong) {
      even = join<T>(even, linear<T>(z, 1.0 / 3628800, 1.0 / 479001600), v128.mul<T>(z2, z2));
      odd = join<T>(odd, linear<T>(z, 1.0 / 39916800, 1.0 / 6227020800.0), v128.mul<T>(z2, z2));
    }
    const up = isLong ? i64x2.shl(bits, 52) : i32x4.shl(bits, 23);
    const down = i32x4.sub(i32x4.add(all<T>(1), all<T>(1)), up);
    return the<Sum>().of<T>(value, up, down, r, v128.mul<T>(even, z), join<T>(small, odd, v128.mul<T>(z, t)));
  }

  @inline one<T>(x: T, _y: T): T {
    return the<Sum>().one(x) as T;
  }
}

/** Half of `ofCosh` cosh t + `ofSinh` sinh t. */
function halfOfSum<T>(ofCosh: v128, ofSinh: v128, r: v128, even: v128, odd: v128): v128 {
  const a = times<T>(ofCosh, 0.5);
  const b = times<T>(ofSinh, 0.5);
  return v128.add<T>(join<T>(a, b, r), join<T>(v128.mul<T>(a, even), b, odd));
}

/** e^x / 2, for an x near where that overflows. */
function halfExponential(x: f64): f64 {
  const half = 2 * Math.exp(x - 2 * LN2_HIGH);
  return half < Infinity ? half - half * (2 * LN2_LOW) : half;
}

class ExponentialLessOne {
  @inline argument<T>(x: v128): v128 {
    return v128.pmax<T>(x, all<T>(-50));
  }

  @inline of<T>(x: v128, up: v128, _down: v128, r: v128, even: v128, odd: v128): v128 {
    const sum = join<T>(join<T>(plus<T>(up, -1), up, r), up, v128.add<T>(even, odd));
    return v128.or(sum, signOf<T>(x));
  }

  @inline one(x: f64): f64 {
    return Math.exp(x);
  }
}

class Sine {
  @inline argument<T>(x: v128): v128 {
    return v128.abs<T>(x);
  }

  @inline of<T>(x: v128, up: v128, down: v128, r: v128, even: v128, odd: v128): v128 {
    return v128.or(halfOfSum<T>(v128.sub<T>(up, down), v128.add<T>(up, down), r, even, odd), signOf<T>(x));
  }

  @inline one(x: f64): f64 {
    return copysign(halfExponential(abs(x)), x);
  }
}

class Cosine {
  @inline argument<T>(x: v128): v128 {
    return v128.abs<T>(x);
  }

  @inline of<T>(_x: v128, up: v128, down: v128, r: v128, even: v128, odd: v128): v128 {
    return halfOfSum<T>(v128.add<T>(up, down), v128.sub<T>(up, down), r, even, odd);
  }

  @inline one(x: f64): f64 {
    return halfExponential(abs(x));
  }
}

/** With g = e^2x - 1 in two parts, tanh x is g / (g + 2). What rounding took from either is put back afterwards. */
class Tangent {
  @inline argument<T>(x: v128): v128 {
    return v128.pmin<T>(times<T>(v128.abs<T>(x), 2), all<T>(50));
  }

  @inline of<T>(x: v128, up: v128, _down: v128, r: v128, even: v128, odd: v128): v128 {
    const large = join<T>(plus<T>(up, -1), up, r);
    const small = v128.mul<T>(up, v128.add<T>(even, odd));
    const g = v128.add<T>(large, small);
    const divisor = plus<T>(g, 2);
    const quotient = v128.div<T>(g, divisor);
    const gLost = lostIn<T>(g, large, small);
    const divisorLost = v128.add<T>(lostIn<T>(divisor, v128.pmax<T>(g, all<T>(2)), v128.pmin<T>(g, all<T>(2))), gLost);
    const inverseOfDivisor = linear<T>(quotient, 0.5, -0.5);
    const lost = v128.sub<T>(gLost, v128.mul<T>(quotient, divisorLost));
    return v128.or(join<T>(quotient, lost, inverseOfDivisor), signOf<T>(x));
  }

  @inline one(nan: f64): f64 {
    return nan;
  }
}

/** ln(1 + a + b), without rounding the sum. */
function logOfOnePlus(a: v128, b: v128): v128 {
  const sum = f64x2.add(a, b);
  return the<OfOnePlus>().ofSum(sum, lostIn<f64>(sum, f64x2.pmax(a, b), f64x2.pmin(a, b)));
}

/** Beyond this, a square might overflow. */
const LARGEST_SQUARED: f64 = 1e150;

class AreaSine {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return f64x2.lt(f64x2.abs(x), all<T>(LARGEST_SQUARED));
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    const square = f64x2.mul(x, x);
    const excess = f64x2.div(square, plus<T>(f64x2.sqrt(plus<T>(square, 1)), 1));
    return v128.or(inline.always(logOfOnePlus(f64x2.abs(x), excess)), signOf<T>(x));
  }

  @inline one<T>(x: T, _y: T): T {
    return Math.asinh(x) as T;
  }
}

class AreaCosine {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return v128.and(f64x2.ge(x, all<T>(1)), f64x2.lt(x, all<T>(LARGEST_SQUARED)));
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    const excess = plus<T>(x, -1);
    return inline.always(logOfOnePlus(excess, f64x2.sqrt(join<T>(times<T>(excess, 2), excess, excess))));
  }

  @inline one<T>(x: T, _y: T): T {
    return (x < 1 ? NaN : Math.log(x) + Math.LN2) as T;
  }
}

class AreaTangent {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return f64x2.lt(f64x2.abs(x), all<T>(1));
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    const size = f64x2.abs(x);
    const twice = times<T>(size, 2);
    const excess = f64x2.div(f64x2.mul(twice, size), f64x2.sub(all<T>(1), size));
    return v128.or(times<T>(inline.always(logOfOnePlus(twice, excess)), 0.5), signOf<T>(x));
  }

  @inline one<T>(x: T, _y: T): T {
    return (abs<T>(x) == 1 ? x * Infinity : NaN) as T;
  }
}

export function expm1(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Hyperbolic<ExponentialLessOne>>>(type, count, out, a, a);
}

export function sinh(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Hyperbolic<Sine>>>(type, count, out, a, a);
}

export function cosh(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Hyperbolic<Cosine>>>(type, count, out, a, a);
}

export function tanh(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Hyperbolic<Tangent>>>(type, count, out, a, a);
}

export function arcsinh(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<AreaSine>>().run<f64>(count, out, a, a, 0);
}

export function arccosh(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<AreaCosine>>().run<f64>(count, out, a, a, 0);
}

export function arctanh(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<AreaTangent>>().run<f64>(count, out, a, a, 0);
}
