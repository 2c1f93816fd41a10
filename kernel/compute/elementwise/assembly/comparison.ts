// Comparisons give a byte a value, and `where` chooses by such bytes.
import { forTypes, forWidths, startOf, stepOf, STRIDE, the, Type } from "./loops";

export class Less {
  @inline lanes<T>(a: v128, b: v128): v128 {
    if (isFloat<T>() || isSigned<T>() || sizeof<T>() < 8) return v128.lt<T>(a, b);
    const sign = i64x2.splat(i64.MIN_VALUE);
    return i64x2.lt_s(v128.xor(a, sign), v128.xor(b, sign));
  }
}

class AtMost {
  @inline lanes<T>(a: v128, b: v128): v128 {
    if (isFloat<T>()) return v128.le<T>(a, b);
    return v128.not(the<Less>().lanes<T>(b, a));
  }
}

class Equal {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.eq<T>(a, b);
  }
}

class Unequal {
  @inline lanes<T>(a: v128, b: v128): v128 {
    return v128.ne<T>(a, b);
  }
}

/** The masks of four values, 32 bits each. */
function fourMasks<Op, T>(a: usize, b: usize): v128 {
  const low = the<Op>().lanes<T>(v128.load(a), v128.load(b));
  if (sizeof<T>() == 4) return low;
  return v128.shuffle<i32>(low, the<Op>().lanes<T>(v128.load(a, 16), v128.load(b, 16)), 0, 2, 4, 6);
}

function eightMasks<Op, T>(a: usize, b: usize): v128 {
  if (sizeof<T>() == 2) return the<Op>().lanes<T>(v128.load(a), v128.load(b));
  const half = 4 * sizeof<T>();
  return i16x8.narrow_i32x4_s(fourMasks<Op, T>(a, b), fourMasks<Op, T>(a + half, b + half));
}

function sixteenMasks<Op, T>(a: usize, b: usize): v128 {
  if (sizeof<T>() == 1) return the<Op>().lanes<T>(v128.load(a), v128.load(b));
  const half = 8 * sizeof<T>();
  return i8x16.narrow_i16x8_s(eightMasks<Op, T>(a, b), eightMasks<Op, T>(a + half, b + half));
}

export class Compare<Op> {
  run<T>(count: usize, out: usize, left: usize, right: usize, _c: usize): void {
    const stepA = stepOf(left, 16 * sizeof<T>());
    const stepB = stepOf(right, 16 * sizeof<T>());
    const end = out + count;
    for (let a = startOf(left), b = startOf(right); out < end; out += 16, a += stepA, b += stepB) {
      v128.store(out, i8x16.abs(sixteenMasks<Op, T>(a, b)));
    }
  }
}

/** Widens the bools at `at` to one vector of masks for T. */
function masksAt<T>(at: usize): v128 {
  if (sizeof<T>() == 1) return i8x16.neg(v128.load(at));
  if (sizeof<T>() == 2) return i16x8.neg(v128.load8x8_u(at));
  if (sizeof<T>() == 4) return i32x4.neg(i32x4.extend_low_i16x8_u(v128.load8x8_u(at)));
  return i64x2.neg(i64x2.extend_low_i32x4_u(i32x4.extend_low_i16x8_u(v128.load8x8_u(at))));
}

class Choose {
  run<T>(count: usize, out: usize, condition: usize, left: usize, right: usize): void {
    const stepA = stepOf(left, STRIDE);
    const stepB = stepOf(right, STRIDE);
    const stepC = stepOf(condition, STRIDE / sizeof<T>());
    const end = out + count * sizeof<T>();
    let a = startOf(left);
    let b = startOf(right);
    let c = startOf(condition);
    do {
      this.vector<T>(out, a, b, c, 0);
      this.vector<T>(out, a, b, c, 16);
      this.vector<T>(out, a, b, c, 32);
      this.vector<T>(out, a, b, c, 48);
      a += stepA;
      b += stepB;
      c += stepC;
    } while ((out += STRIDE) < end);
  }

  @inline vector<T>(out: usize, a: usize, b: usize, c: usize, at: usize): void {
    const masks = inline.always(masksAt<T>(c + at / sizeof<T>()));
    v128.store(out + at, v128.bitselect(v128.load(a + at), v128.load(b + at), masks));
  }
}

export function eq(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Compare<Equal>>(type, count, out, a, b);
}

export function ne(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forWidths<Compare<Unequal>>(type, count, out, a, b);
}

export function lt(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Compare<Less>>(type, count, out, a, b);
}

export function le(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forTypes<Compare<AtMost>>(type, count, out, a, b);
}

export function where(type: Type, count: usize, out: usize, condition: usize, a: usize, b: usize): void {
  forWidths<Choose>(type, count, out, condition, a, b);
}
