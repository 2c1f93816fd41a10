// Short forms of the vector arithmetic that the elementary functions are written in. T is f32 or f64.

export function all<T>(value: f64): v128 {
  return v128.splat<T>(value as T);
}

export function plus<T>(x: v128, addend: f64): v128 {
  return v128.add<T>(x, all<T>(addend));
}

export function times<T>(x: v128, factor: f64): v128 {
  return v128.mul<T>(x, all<T>(factor));
}

/** `low + high * x` */
export function join<T>(low: v128, high: v128, x: v128): v128 {
  return v128.add<T>(low, v128.mul<T>(high, x));
}

export function linear<T>(x: v128, c0: f64, c1: f64): v128 {
  return plus<T>(times<T>(x, c1), c0);
}

/** Four terms of a series, paired so that few steps wait for one another. */
export function cubic<T>(x: v128, square: v128, c0: f64, c1: f64, c2: f64, c3: f64): v128 {
  return join<T>(linear<T>(x, c0, c1), linear<T>(x, c2, c3), square);
}

export function signOf<T>(x: v128): v128 {
  return v128.and(x, all<T>(-0.0));
}

/** What rounding took from `sum`, which is `larger + smaller`. */
export function lostIn<T>(sum: v128, larger: v128, smaller: v128): v128 {
  return v128.add<T>(v128.sub<T>(larger, sum), smaller);
}

/** The first 26 bits of each float64. The product of two such is exact. */
export function leading(x: v128): v128 {
  return v128.and(x, i64x2.splat(-1 << 27));
}

/** Adding this to a float64 below 2^51 rounds it to a whole number, and leaves that in the low bits. */
export const ROUNDER: f64 = 6755399441055744.0;

export function toFloats(integers: v128): v128 {
  return plus<f64>(i64x2.add(integers, f64x2.splat(ROUNDER)), -ROUNDER);
}

export function toIntegers(wholeFloats: v128): v128 {
  return i64x2.sub(plus<f64>(wholeFloats, ROUNDER), f64x2.splat(ROUNDER));
}

/** The low halves of two vectors as one. */
export function lowHalves(first: v128, second: v128): v128 {
  return v128.shuffle<i64>(first, second, 0, 2);
}

export function highHalves(first: v128, second: v128): v128 {
  return v128.shuffle<i64>(first, second, 1, 3);
}
