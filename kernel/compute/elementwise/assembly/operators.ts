// What the arithmetic operations that can also reduce do to a vector, and their identities.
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

/** For floats. `pmin` and `pmax` pass over a NaN in `b`. */
export class LeastNumber {
  @inline identity<T>(): v128 {
    return v128.splat<T>(NaN as T);
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.bitselect(v128.pmin<T>(a, b), b, v128.eq<T>(a, a));
  }
}

export class GreatestNumber {
  @inline identity<T>(): v128 {
    return v128.splat<T>(NaN as T);
  }

  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.bitselect(v128.pmax<T>(a, b), b, v128.eq<T>(a, a));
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
