// The arithmetic and bitwise primitives. Each takes a type, a count, and the addresses of its result and operands.
import { all } from "./lanes";
import { Binary, forFloats, forTypes, forWidths, isConstant, OneByOne, startOf, the, Type, Unary } from "./loops";
import { Add, GreatestNumber, LeastNumber, Maximum, Minimum, Multiply } from "./operators";

class Subtract {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.sub<T>(a, b);
  }
}

class Divide {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.div<T>(a, b);
  }
}

class And {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    return v128.and(a, b);
  }
}

class Or {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    return v128.or(a, b);
  }
}

class Xor {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    return v128.xor(a, b);
  }
}

class Negate {
  @inline lanes<T>(a: v128): v128 {
    return v128.neg<T>(a);
  }
}

class Absolute {
  @inline lanes<T>(a: v128): v128 {
    return v128.abs<T>(a);
  }
}

class SquareRoot {
  @inline lanes<T>(a: v128): v128 {
    return v128.sqrt<T>(a);
  }
}

class Floor {
  @inline lanes<T>(a: v128): v128 {
    return v128.floor<T>(a);
  }
}

class Ceiling {
  @inline lanes<T>(a: v128): v128 {
    return v128.ceil<T>(a);
  }
}

class Nearest {
  @inline lanes<T>(a: v128): v128 {
    return v128.nearest<T>(a);
  }
}

class Truncate {
  @inline lanes<T>(a: v128): v128 {
    return v128.trunc<T>(a);
  }
}

/** It keeps NaN, whose mask is itself one. */
class Sign {
  @inline lanes<T>(a: v128): v128 {
    const unit = v128.and(v128.bitselect(a, all<T>(1), all<T>(-0.0)), v128.ne<T>(a, all<T>(0)));
    return v128.or(unit, v128.ne<T>(a, a));
  }
}

class CopySign {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.bitselect(b, a, all<T>(-0.0));
  }
}

// As in NumPy, a count that is negative or past the width shifts every bit out.

class ShiftLeft {
  @inline by<T>(a: v128, bits: i32): v128 {
    return v128.shl<T>(a, bits);
  }

  @inline one<T>(a: T, b: T): T {
    return (b as u64) < 64 ? (((a as u64) << (b as u64)) as T) : (0 as T);
  }
}

class ShiftRight {
  @inline by<T>(a: v128, bits: i32): v128 {
    return v128.shr<T>(a, bits);
  }

  @inline one<T>(a: T, b: T): T {
    if (isSigned<T>()) return ((a as i64) >> min<u64>(b as u64, 63)) as T;
    return (b as u64) < 64 ? (((a as u64) >> (b as u64)) as T) : (0 as T);
  }
}

/** Vectors can only be shifted by one count for all their lanes. */
class Shift<Op> {
  run<T>(count: usize, out: usize, a: usize, b: usize, _c: usize): void {
    if (!isFloat<T>()) {
      const bits = load<T>(startOf(b)) as u64;
      if (isConstant(a) || !isConstant(b) || bits >= ((8 * sizeof<T>()) as u64)) {
        the<OneByOne<Op>>().run<T>(count, out, a, b, 0);
      } else {
        for (const end = out + count * sizeof<T>(); out < end; out += 16, a += 16) {
          v128.store(out, the<Op>().by<T>(v128.load(a), bits as i32));
        }
      }
    }
  }
}

export function add(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<Add>>(type, count, out, a, b);
}

export function sub(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<Subtract>>(type, count, out, a, b);
}

export function mul(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<Multiply>>(type, count, out, a, b);
}

export function div(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forFloats<Binary<Divide>>(type, count, out, a, b);
}

export function minimum(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Binary<Minimum>>(type, count, out, a, b);
}

export function maximum(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Binary<Maximum>>(type, count, out, a, b);
}

export function fmin(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forFloats<Binary<LeastNumber>>(type, count, out, a, b);
}

export function fmax(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forFloats<Binary<GreatestNumber>>(type, count, out, a, b);
}

export function sign(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<Sign>>(type, count, out, a, 0);
}

export function and(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<And>>(type, count, out, a, b);
}

export function or(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<Or>>(type, count, out, a, b);
}

export function xor(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Binary<Xor>>(type, count, out, a, b);
}

export function neg(type: Type, count: usize, out: usize, a: usize): void {
  forWidths<Unary<Negate>>(type, count, out, a, 0);
}

export function abs(type: Type, count: usize, out: usize, a: usize): void {
  forWidths<Unary<Absolute>>(type, count, out, a, 0);
}

export function sqrt(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<SquareRoot>>(type, count, out, a, 0);
}

export function floor(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<Floor>>(type, count, out, a, 0);
}

export function ceil(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<Ceiling>>(type, count, out, a, 0);
}

export function round(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<Nearest>>(type, count, out, a, 0);
}

export function trunc(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<Truncate>>(type, count, out, a, 0);
}

export function copysign(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forFloats<Binary<CopySign>>(type, count, out, a, b);
}

export function leftShift(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Shift<ShiftLeft>>(type, count, out, a, b);
}

export function rightShift(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Shift<ShiftRight>>(type, count, out, a, b);
}
