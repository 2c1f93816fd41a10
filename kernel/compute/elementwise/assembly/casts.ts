// Conversions between types.
import { toIntegers } from "./lanes";
import { forTypes, STRIDE, the, Type } from "./loops";

/** Integers wrap. A float is cut towards zero first, and NaN becomes 0. */
function convert<From, To>(value: From): To {
  if (!isFloat<From>() || isFloat<To>()) return value as To;
  if (!isSigned<To>() && value > 0) return value as u64 as To;
  return value as i64 as To;
}

/** There is no such instruction, so each half goes into the mantissa of a float and the two are added. */
export function wideToFloats<From>(values: v128): v128 {
  const signFlip: i64 = isSigned<From>() ? 0x80000000 : 0;
  const low = v128.shuffle<u16>(values, i64x2.splat(0x4330000000000000), 0, 1, 10, 11, 4, 5, 14, 15);
  const high = v128.xor(i64x2.shr_u(values, 32), i64x2.splat(0x4530000000000000 | signFlip));
  return f64x2.add(f64x2.sub(high, i64x2.splat(0x4530000000100000 | signFlip)), low);
}

/** Loads two integers of at most 32 bits into the low 32-bit lanes, or four if they have fewer bits. */
function twoWords<From>(at: usize): v128 {
  if (sizeof<From>() == 4) return v128.load64_zero(at);
  if (sizeof<From>() == 2) return v128.load_ext<From>(at);
  return isSigned<From>() ? i32x4.extend_low_i16x8_s(v128.load8x8_s(at)) : i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
}

/** Converts the two values at `at` to a type of 64 bits. */
function widen<From, To>(at: usize): v128 {
  if (isFloat<From>()) return f64x2.promote_low_f32x4(v128.load64_zero(at));
  if (sizeof<From>() == 8) return isFloat<To>() ? wideToFloats<From>(v128.load(at)) : v128.load(at);
  const words = twoWords<From>(at);
  if (isSigned<From>() || sizeof<From>() < 4) {
    return isFloat<To>() ? f64x2.convert_low_i32x4_s(words) : i64x2.extend_low_i32x4_s(words);
  }
  return isFloat<To>() ? f64x2.convert_low_i32x4_u(words) : i64x2.extend_low_i32x4_u(words);
}

/** Converts four integers of at most 32 bits to a type of 32 bits. */
function toFourBytes<From, To>(at: usize): v128 {
  const words = sizeof<From>() == 4 ? v128.load(at) : twoWords<From>(at);
  if (!isFloat<To>()) return words;
  return isSigned<From>() || sizeof<From>() < 4 ? f32x4.convert_i32x4_s(words) : f32x4.convert_i32x4_u(words);
}

/** Cuts floats to int64, a vector at a time where they are small enough. */
function floatsToWide<From, To>(at: usize): v128 {
  const values = sizeof<From>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
  if (i64x2.all_true(f64x2.lt(f64x2.abs(values), f64x2.splat(1e15)))) return toIntegers(f64x2.trunc(values));
  return i64x2(convert<From, To>(load<From>(at)) as i64, convert<From, To>(load<From>(at, sizeof<From>())) as i64);
}

/** Converts floats, or integers that are no narrower, to a vector of integers. Each step halves the width. */
class Narrowing<From, To> {
  @inline two(at: usize): v128 {
    return isFloat<From>() ? floatsToWide<From, To>(at) : v128.load(at);
  }

  @inline four(at: usize): v128 {
    if (!isFloat<From>() && sizeof<From>() == 4) return v128.load(at);
    return v128.shuffle<i32>(this.two(at), this.two(at + 2 * sizeof<From>()), 0, 2, 4, 6);
  }

  @inline eight(at: usize): v128 {
    if (sizeof<From>() == 2) return v128.load(at);
    const low = i32x4.splat(0xffff);
    return i16x8.narrow_i32x4_u(v128.and(this.four(at), low), v128.and(this.four(at + 4 * sizeof<From>()), low));
  }

  @inline sixteen(at: usize): v128 {
    if (sizeof<From>() == 1) return v128.load(at);
    const low = i16x8.splat(0xff);
    return i8x16.narrow_i16x8_u(v128.and(this.eight(at), low), v128.and(this.eight(at + 8 * sizeof<From>()), low));
  }

  @inline vector(at: usize): v128 {
    if (sizeof<To>() == 8) return this.two(at);
    if (sizeof<To>() == 4) return this.four(at);
    if (sizeof<To>() == 2) return this.eight(at);
    return this.sixteen(at);
  }
}

class CastFrom<From> {
  run<To>(count: usize, out: usize, a: usize, _b: usize, _c: usize): void {
    const end = out + count * sizeof<To>();
    const size = sizeof<From>();
    if (sizeof<To>() == 8 && (!isFloat<From>() || (isFloat<To>() && sizeof<From>() == 4))) {
      do {
        v128.store(out, widen<From, To>(a));
        v128.store(out, widen<From, To>(a + 2 * size), 16);
        v128.store(out, widen<From, To>(a + 4 * size), 32);
        v128.store(out, widen<From, To>(a + 6 * size), 48);
        a += 8 * size;
      } while ((out += STRIDE) < end);
    } else if (isFloat<From>() && isFloat<To>() && sizeof<From>() > sizeof<To>()) {
      for (; out < end; out += 16, a += 32) {
        const low = f32x4.demote_f64x2_zero(v128.load(a));
        v128.store(out, v128.shuffle<i64>(low, f32x4.demote_f64x2_zero(v128.load(a, 16)), 0, 2));
      }
    } else if (!isFloat<From>() && sizeof<To>() == 4 && (isFloat<To>() ? size <= 4 : size < 4)) {
      do {
        v128.store(out, toFourBytes<From, To>(a));
        a += 4 * size;
      } while ((out += 16) < end);
    } else if (!isFloat<To>() && (isFloat<From>() || sizeof<From>() >= sizeof<To>())) {
      do {
        v128.store(out, the<Narrowing<From, To>>().vector(a));
        a += (16 / sizeof<To>()) * size;
      } while ((out += 16) < end);
    } else {
      for (; out < end; out += sizeof<To>(), a += size) store<To>(out, convert<From, To>(load<From>(a)));
    }
  }
}

class Cast {
  run<From>(count: usize, out: usize, a: usize, to: usize, _c: usize): void {
    forTypes<CastFrom<From>>(to as Type, count, out, a, 0);
  }
}

/** Casts to any type but bool, which is a comparison with 0. */
export function cast(from: Type, count: usize, out: usize, a: usize, to: Type): void {
  forTypes<Cast>(from, count, out, a, to);
}
