// Primitives that change the type or the order of values.
import { forTypes, forWidths, STRIDE, Type } from "./loops";

/** Integers wrap. A float is cut towards zero first, and NaN becomes 0. */
function convert<From, To>(value: From): To {
  if (!isFloat<From>() || isFloat<To>()) return value as To;
  if (!isSigned<To>() && value > 0) return value as u64 as To;
  return value as i64 as To;
}

/** There is no such instruction, so each half goes into the mantissa of a float and the two are added. */
function wideToFloats<From>(values: v128): v128 {
  const signFlip: i64 = isSigned<From>() ? 0x80000000 : 0;
  const low = v128.shuffle<u16>(values, i64x2.splat(0x4330000000000000), 0, 1, 10, 11, 4, 5, 14, 15);
  const high = v128.xor(i64x2.shr_u(values, 32), i64x2.splat(0x4530000000000000 | signFlip));
  return f64x2.add(f64x2.sub(high, i64x2.splat(0x4530000000100000 | signFlip)), low);
}

/** Loads two integers of at most 32 bits into the low 32-bit lanes. */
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

function pick<T>(values: usize, position: usize): T {
  return load<T>(values + (load<i32>(position) as usize) * sizeof<T>());
}

class Gather {
  run<T>(count: usize, out: usize, values: usize, positions: usize, _c: usize): void {
    for (const end = out + count * sizeof<T>(); out < end; out += 4 * sizeof<T>(), positions += 16) {
      store<T>(out, pick<T>(values, positions));
      store<T>(out, pick<T>(values, positions + 4), sizeof<T>());
      store<T>(out, pick<T>(values, positions + 8), 2 * sizeof<T>());
      store<T>(out, pick<T>(values, positions + 12), 3 * sizeof<T>());
    }
  }
}

/** Casts to any type but bool, which is a comparison with 0. */
export function cast(from: Type, count: usize, out: usize, a: usize, to: Type): void {
  forTypes<Cast>(from, count, out, a, to);
}

/** Picks values by a list of signed 32-bit positions. */
export function gather(type: Type, count: usize, out: usize, values: usize, positions: usize): void {
  forWidths<Gather>(type, count, out, values, positions);
}
