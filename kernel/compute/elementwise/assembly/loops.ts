// The loops of the element-wise primitives. AssemblyScript has no closures, so an operation is a class without
// fields, handed over as a type argument and inlined.
// A loop may run past its `count` to the end of its last stride.
// Hot loops test at the bottom: in any other loop, V8 builds each vector constant anew on every turn.

/** The bytes that a vector loop handles in one turn. */
export const STRIDE: usize = 64;

/** In the order of `NUMERIC_TYPES`. */
export enum Type {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  Uint8,
  Uint16,
  Uint32,
  Uint64,
  Float32,
  Float64,
}

export function the<Op>(): Op {
  return changetype<Op>(0);
}

/** An odd address marks a constant, which is read again and again from the even address below. */
export function isConstant(operand: usize): bool {
  return (operand & 1) != 0;
}

export function startOf(operand: usize): usize {
  return operand & ~1;
}

export function stepOf(operand: usize, bytes: usize): usize {
  return isConstant(operand) ? 0 : bytes;
}

export function forFloats<Loop>(type: Type, count: usize, out: usize, a: usize, b: usize, c: usize = 0): void {
  if (type == Type.Float32) the<Loop>().run<f32>(count, out, a, b, c);
  else the<Loop>().run<f64>(count, out, a, b, c);
}

/** For operations that give the same bits for signed and unsigned integers. */
export function forWidths<Loop>(type: Type, count: usize, out: usize, a: usize, b: usize, c: usize = 0): void {
  if (type >= Type.Float32) forFloats<Loop>(type, count, out, a, b, c);
  else if (type == Type.Int64 || type == Type.Uint64) the<Loop>().run<i64>(count, out, a, b, c);
  else if (type == Type.Int32 || type == Type.Uint32) the<Loop>().run<i32>(count, out, a, b, c);
  else if (type == Type.Int16 || type == Type.Uint16) the<Loop>().run<i16>(count, out, a, b, c);
  else the<Loop>().run<i8>(count, out, a, b, c);
}

export function forTypes<Loop>(type: Type, count: usize, out: usize, a: usize, b: usize, c: usize = 0): void {
  if (type == Type.Bool || type == Type.Uint8) the<Loop>().run<u8>(count, out, a, b, c);
  else if (type == Type.Uint16) the<Loop>().run<u16>(count, out, a, b, c);
  else if (type == Type.Uint32) the<Loop>().run<u32>(count, out, a, b, c);
  else if (type == Type.Uint64) the<Loop>().run<u64>(count, out, a, b, c);
  else forWidths<Loop>(type, count, out, a, b, c);
}

export class Unary<Op> {
  run<T>(count: usize, out: usize, a: usize, _b: usize, _c: usize): void {
    const end = out + count * sizeof<T>();
    do {
      v128.store(out, the<Op>().lanes<T>(v128.load(a)));
      v128.store(out, the<Op>().lanes<T>(v128.load(a, 16)), 16);
      v128.store(out, the<Op>().lanes<T>(v128.load(a, 32)), 32);
      v128.store(out, the<Op>().lanes<T>(v128.load(a, 48)), 48);
      a += STRIDE;
    } while ((out += STRIDE) < end);
  }
}

export class Binary<Op> {
  run<T>(count: usize, out: usize, left: usize, right: usize, _c: usize): void {
    const stepA = stepOf(left, STRIDE);
    const end = out + count * sizeof<T>();
    let a = startOf(left);
    if (isConstant(right)) {
      const b = v128.load(startOf(right));
      do {
        this.stride<T>(out, a, b, b, b, b);
        a += stepA;
      } while ((out += STRIDE) < end);
    } else {
      do {
        this.stride<T>(out, a, v128.load(right), v128.load(right, 16), v128.load(right, 32), v128.load(right, 48));
        a += stepA;
        right += STRIDE;
      } while ((out += STRIDE) < end);
    }
  }

  @inline stride<T>(out: usize, a: usize, b0: v128, b1: v128, b2: v128, b3: v128): void {
    v128.store(out, the<Op>().lanes<T>(v128.load(a), b0));
    v128.store(out, the<Op>().lanes<T>(v128.load(a, 16), b1), 16);
    v128.store(out, the<Op>().lanes<T>(v128.load(a, 32), b2), 32);
    v128.store(out, the<Op>().lanes<T>(v128.load(a, 48), b3), 48);
  }
}

/** For operations without a vector form. It stops exactly at `count`. */
export class OneByOne<Op> {
  run<T>(count: usize, out: usize, left: usize, right: usize, _c: usize): void {
    const stepA = stepOf(left, sizeof<T>());
    const stepB = stepOf(right, sizeof<T>());
    const end = out + count * sizeof<T>();
    for (let a = startOf(left), b = startOf(right); out < end; out += sizeof<T>(), a += stepA, b += stepB) {
      store<T>(out, the<Op>().one<T>(load<T>(a), load<T>(b)));
    }
  }
}

const SINGLES = memory.data(16, 16);

function singly<Op, T>(a: usize, b: usize): v128 {
  for (let at: usize = 0; at < 16; at += sizeof<T>()) {
    store<T>(SINGLES + at, the<Op>().one<T>(load<T>(a + at), load<T>(b + at)));
  }
  return v128.load(SINGLES);
}

/**
 * For operations whose vector form covers only the usual operands. The rest are done singly. Each lane is chosen by itself,
 * so a result never depends on its neighbours. An operation of one operand gets it twice.
 */
export class Guarded<Op> {
  run<T>(count: usize, out: usize, left: usize, right: usize, _c: usize): void {
    const stepA = stepOf(left, 16);
    const stepB = stepOf(right, 16);
    const end = out + count * sizeof<T>();
    let a = startOf(left);
    let b = startOf(right);
    do {
      const x = v128.load(a);
      const y = v128.load(b);
      const isUsual = the<Op>().isUsual<T>(x, y);
      let result = the<Op>().lanes<T>(x, y);
      if (i8x16.bitmask(isUsual) != 0xffff) result = v128.bitselect(result, singly<Op, T>(a, b), isUsual);
      v128.store(out, result);
      a += stepA;
      b += stepB;
    } while ((out += 16) < end);
  }
}
