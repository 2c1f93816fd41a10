// What frames check their arithmetic and conversions with. The tests of int64 give a byte a value, as comparisons do.
import { wideToFloats } from "./casts";
import { Compare } from "./comparison";
import { lostIn, toFloats } from "./lanes";
import { the, Type, Unary } from "./loops";

function isNegative(lanes: v128): v128 {
  return i64x2.lt_s(lanes, i64x2.splat(0));
}

class SumOverflows {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    return isNegative(v128.andnot(v128.xor(a, i64x2.add(a, b)), v128.xor(a, b)));
  }
}

class DifferenceOverflows {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    return isNegative(v128.and(v128.xor(a, i64x2.sub(a, b)), v128.xor(a, b)));
  }
}

/** A product that wrapped is off by a multiple of 2^64, which no rounding of floats comes near. */
function productWraps(a: v128, b: v128): v128 {
  const estimate = f64x2.mul(wideToFloats<i64>(a), wideToFloats<i64>(b));
  return f64x2.gt(f64x2.abs(f64x2.sub(estimate, wideToFloats<i64>(i64x2.mul(a, b)))), f64x2.splat(4e18));
}

class ProductOverflows {
  @inline lanes<_T>(a: v128, b: v128): v128 {
    const bias = i64x2.splat(0x80000000);
    const pastInt32 = i64x2.shr_u(v128.or(i64x2.add(a, bias), i64x2.add(b, bias)), 32);
    return v128.any_true(pastInt32) ? productWraps(a, b) : pastInt32;
  }
}

class RoundingError {
  @inline lanes<T>(a: v128): v128 {
    const lowBits = i64x2.splat(0xffffffff);
    const high = inline.always(wideToFloats<T>(v128.andnot(a, lowBits)));
    const low = toFloats(v128.and(a, lowBits));
    return lostIn<f64>(f64x2.add(high, low), high, low);
  }
}

export function addOverflows(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  the<Compare<SumOverflows>>().run<i64>(count, out, a, b, 0);
}

export function subOverflows(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  the<Compare<DifferenceOverflows>>().run<i64>(count, out, a, b, 0);
}

export function mulOverflows(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  the<Compare<ProductOverflows>>().run<i64>(count, out, a, b, 0);
}

export function roundingError(type: Type, count: usize, out: usize, a: usize): void {
  if (type == Type.Int64) the<Unary<RoundingError>>().run<i64>(count, out, a, 0, 0);
  else the<Unary<RoundingError>>().run<u64>(count, out, a, 0, 0);
}
