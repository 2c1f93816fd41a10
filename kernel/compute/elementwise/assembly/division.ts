// Floor division and its remainder, for the types of 64 bits.
import { leading, signOf, toFloats, toIntegers } from "./lanes";
import { Guarded, the, Type } from "./loops";

/** Integers within this many bits divide exactly as floats. */
const EXACT_BITS = 50;

/** A quotient below 2^26 has an exact product with each half of the divisor. */
const LARGEST_QUOTIENT: f64 = 67108864.0;

class Division<Part> {
  @inline isUsual<T>(a: v128, b: v128): v128 {
    if (isFloat<T>()) {
      const isShort = f64x2.lt(f64x2.div(f64x2.abs(a), f64x2.abs(b)), f64x2.splat(LARGEST_QUOTIENT));
      return v128.and(isShort, f64x2.lt(f64x2.add(f64x2.abs(a), f64x2.abs(b)), f64x2.splat(1e308)));
    }
    const zero = i64x2.splat(0);
    const bits = isSigned<T>() ? v128.or(i64x2.abs(a), i64x2.abs(b)) : v128.or(a, b);
    return v128.andnot(i64x2.eq(i64x2.shr_u(bits, EXACT_BITS), zero), i64x2.eq(b, zero));
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    if (isFloat<T>()) return this.floats(a, b);
    const quotient = f64x2.floor(f64x2.div(toFloats(a), toFloats(b)));
    return toIntegers(the<Part>().pick(quotient, f64x2.sub(toFloats(a), f64x2.mul(quotient, toFloats(b)))));
  }

  @inline floats(a: v128, b: v128): v128 {
    const zero = f64x2.splat(0);
    const one = f64x2.splat(1);
    const divisor = f64x2.abs(b);
    const head = leading(divisor);
    let quotient = f64x2.floor(f64x2.div(f64x2.abs(a), divisor));
    let rest = f64x2.sub(
      f64x2.sub(f64x2.abs(a), f64x2.mul(quotient, head)),
      f64x2.mul(quotient, f64x2.sub(divisor, head)),
    );
    const wasRoundedUp = f64x2.lt(rest, zero);
    quotient = f64x2.sub(quotient, v128.and(one, wasRoundedUp));
    rest = f64x2.add(rest, v128.and(divisor, wasRoundedUp));
    const sign = signOf<f64>(v128.xor(a, b));
    const goesDown = f64x2.lt(v128.or(rest, sign), zero);
    quotient = f64x2.add(quotient, v128.and(one, goesDown));
    rest = v128.bitselect(f64x2.sub(divisor, rest), rest, goesDown);
    return the<Part>().pick(v128.or(quotient, sign), v128.or(rest, signOf<f64>(b)));
  }

  @inline one<T>(a: T, b: T): T {
    return the<Part>().one<T>(a, b);
  }
}

/** As in Python, the result has the divisor's sign. As in NumPy, an integer modulo 0 is 0. */
class Modulo {
  @inline pick(_quotient: v128, remainder: v128): v128 {
    return remainder;
  }

  @inline one<T>(a: T, b: T): T {
    if (!isFloat<T>() && b == 0) return 0 as T;
    const rest = (a % b) as T;
    if (rest != 0) return rest < 0 != b < 0 ? ((rest + b) as T) : rest;
    if (isFloat<T>()) return copysign<T>(0, b);
    return rest;
  }
}

class FloorDivide {
  @inline pick(quotient: v128, _remainder: v128): v128 {
    return quotient;
  }

  @inline one<T>(a: T, b: T): T {
    if (isFloat<T>()) {
      if (b == 0) return (a / b) as T;
      // Flooring `a / b` would be wrong where the division rounds up to a whole number, as in 1 // 0.1.
      const rest = (a % b) as T;
      let quotient = ((a - rest) / b) as T;
      if (rest != 0 && rest < 0 != b < 0) quotient -= 1;
      if (quotient == 0) return copysign<T>(0, a / b);
      const whole = floor<T>(quotient);
      return quotient - whole > 0.5 ? whole + 1 : whole;
    } else {
      if (b == 0) return 0 as T;
      // Dividing the least integer by -1 would trap.
      if (isSigned<T>() && b == (-1 as T)) return (0 - a) as T;
      const quotient = (a / b) as T;
      return a < 0 != b < 0 && ((quotient * b) as T) != a ? ((quotient - 1) as T) : quotient;
    }
  }
}

function divide<Part>(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  if (type == Type.Float64) the<Guarded<Division<Part>>>().run<f64>(count, out, a, b, 0);
  else if (type == Type.Int64) the<Guarded<Division<Part>>>().run<i64>(count, out, a, b, 0);
  else the<Guarded<Division<Part>>>().run<u64>(count, out, a, b, 0);
}

export function floordiv(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  divide<FloorDivide>(type, count, out, a, b);
}

export function mod(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  divide<Modulo>(type, count, out, a, b);
}
