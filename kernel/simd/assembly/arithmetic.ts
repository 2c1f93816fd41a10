// The arithmetic and bitwise primitives. Each takes a type, a count, and the addresses of its result and operands.
import { Binary, forFloats, forTypes, forWidths, OneByOne, Type, Unary } from "./loops";
import { Add, FloorDivide, Maximum, Minimum, Modulo, Multiply, Power } from "./operators";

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

export function floordiv(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<OneByOne<FloorDivide>>(type, count, out, a, b);
}

export function mod(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<OneByOne<Modulo>>(type, count, out, a, b);
}

export function pow(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<OneByOne<Power>>(type, count, out, a, b);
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
