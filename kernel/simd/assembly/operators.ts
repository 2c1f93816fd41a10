// What the arithmetic operations do to a vector, or to one value. Those that can reduce also have an identity.
import { Less } from "./comparison";
import { the } from "./loops";

export class Add {
  @inline identity<T>(): v128 {
    return v128.splat<T>(0 as T);
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.add<T>(a, b);
  }
}

export class Multiply {
  @inline identity<T>(): v128 {
    return v128.splat<T>(1 as T);
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    if (sizeof<T>() > 1) return v128.mul<T>(a, b);
    const lowBytes = i16x8.splat(0xff);
    const odd = i16x8.mul(i16x8.shr_u(a, 8), v128.andnot(b, lowBytes));
    return v128.or(v128.and(i16x8.mul(a, b), lowBytes), odd);
  }
}

// The float `min` and `max` instructions take eight steps on x86. `pmin` and `pmax` take one and keep a NaN in `a`;
// the mask of a NaN in `b` is itself a NaN.

export class Minimum {
  @inline identity<T>(): v128 {
    if (isFloat<T>()) return v128.splat<T>(Infinity as T);
    return v128.not(the<Maximum>().identity<T>());
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    if (isFloat<T>()) return v128.or(v128.pmin<T>(a, b), v128.ne<T>(b, b));
    if (sizeof<T>() < 8) return v128.min<T>(a, b);
    return v128.bitselect(a, b, the<Less>().lanes<T>(a, b));
  }
}

export class Maximum {
  @inline identity<T>(): v128 {
    if (isFloat<T>()) return v128.splat<T>(-Infinity as T);
    const bits = 8 * sizeof<T>();
    const signBit = u64(1) << (bits - 1);
    return v128.splat<T>((isSigned<T>() ? signBit : 0) as T);
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    if (isFloat<T>()) return v128.or(v128.pmax<T>(a, b), v128.ne<T>(b, b));
    if (sizeof<T>() < 8) return v128.max<T>(a, b);
    return v128.bitselect(b, a, the<Less>().lanes<T>(a, b));
  }
}

/** As in Python, the result has the divisor's sign. As in NumPy, an integer modulo 0 is 0. */
export class Modulo {
  @inline one<T>(a: T, b: T): T {
    if (!isFloat<T>() && b == 0) return 0 as T;
    const rest = (a % b) as T;
    if (rest != 0) return rest < 0 != b < 0 ? ((rest + b) as T) : rest;
    if (isFloat<T>()) return copysign<T>(0, b);
    return rest;
  }
}

export class FloorDivide {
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

export class Power {
  @inline one<T>(base: T, exponent: T): T {
    if (isFloat<T>()) {
      // Here C and NumPy differ from JavaScript, which gives NaN.
      if (base == 1 || (base == -1 && abs<T>(exponent) == Infinity)) return 1 as T;
      return Math.pow(base as f64, exponent as f64) as T;
    } else {
      if (exponent < 0) unreachable();
      let result: u64 = 1;
      for (let square = base as u64, bits = exponent as u64; bits != 0; bits >>= 1, square *= square) {
        if (bits & 1) result *= square;
      }
      return result as T;
    }
  }
}
