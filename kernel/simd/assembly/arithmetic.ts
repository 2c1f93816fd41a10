// The arithmetic and bitwise primitives. Each takes a type, a count, and the addresses of its result and operands.
import { all } from "./lanes";
import { Binary, forFloats, forTypes, forWidths, OneByOne, Type, Unary } from "./loops";
import { Add, Maximum, Minimum, Multiply } from "./operators";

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

class CopySign {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.bitselect(b, a, all<T>(-0.0));
  }
}

// As in NumPy, a count that is negative or past the width shifts every bit out.

class ShiftLeft {
  @inline one<T>(a: T, b: T): T {
    return (b as u64) < 64 ? (((a as u64) << (b as u64)) as T) : (0 as T);
  }
}

class ShiftRight {
  @inline one<T>(a: T, b: T): T {
    if (isSigned<T>()) return ((a as i64) >> min<u64>(b as u64, 63)) as T;
    return (b as u64) < 64 ? (((a as u64) >> (b as u64)) as T) : (0 as T);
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
  forTypes<OneByOne<ShiftLeft>>(type, count, out, a, b);
}

export function rightShift(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<OneByOne<ShiftRight>>(type, count, out, a, b);
}
