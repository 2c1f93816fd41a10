// Loops over contiguous runs, of float64 unless they take a type. Each stops exactly at its count.
import { acrossLanes } from "../../reduce/assembly/folds";
import { join } from "../../elementwise/assembly/lanes";
import { STRIDE } from "../../elementwise/assembly/loops";
import { Add } from "../../elementwise/assembly/operators";

export function dotOf<T>(a: usize, b: usize, count: usize): T {
  const zero = i64x2.splat(0);
  let first = zero,
    second = zero,
    third = zero,
    fourth = zero;
  const end = a + count * sizeof<T>();
  for (; a + STRIDE <= end; a += STRIDE, b += STRIDE) {
    first = join<T>(first, v128.load(a), v128.load(b));
    second = join<T>(second, v128.load(a, 16), v128.load(b, 16));
    third = join<T>(third, v128.load(a, 32), v128.load(b, 32));
    fourth = join<T>(fourth, v128.load(a, 48), v128.load(b, 48));
  }
  let sum = acrossLanes<Add, T>(v128.add<T>(v128.add<T>(first, second), v128.add<T>(third, fourth)));
  for (; a < end; a += sizeof<T>(), b += sizeof<T>()) sum += load<T>(a) * load<T>(b);
  return sum;
}

export function dot(a: usize, b: usize, count: usize): f64 {
  return dotOf<f64>(a, b, count);
}

export function addScaled(to: usize, from: usize, count: usize, factor: f64): void {
  const factors = f64x2.splat(factor);
  for (; count >= 4; count -= 4, to += 32, from += 32) {
    v128.store(to, f64x2.add(v128.load(to), f64x2.mul(v128.load(from), factors)));
    v128.store(to, f64x2.add(v128.load(to, 16), f64x2.mul(v128.load(from, 16), factors)), 16);
  }
  for (; count > 0; count--, to += 8, from += 8) store<f64>(to, load<f64>(to) + load<f64>(from) * factor);
}

export function divide(a: usize, count: usize, divisor: f64): void {
  const divisors = f64x2.splat(divisor);
  for (; count >= 2; count -= 2, a += 16) v128.store(a, f64x2.div(v128.load(a), divisors));
  if (count > 0) store<f64>(a, load<f64>(a) / divisor);
}

/** Turns each pair of values by an angle. */
export function rotate(a: usize, b: usize, count: usize, cosine: f64, sine: f64): void {
  const cosines = f64x2.splat(cosine);
  const sines = f64x2.splat(sine);
  for (; count >= 2; count -= 2, a += 16, b += 16) {
    const x = v128.load(a);
    const y = v128.load(b);
    v128.store(a, f64x2.sub(f64x2.mul(x, cosines), f64x2.mul(y, sines)));
    v128.store(b, f64x2.add(f64x2.mul(x, sines), f64x2.mul(y, cosines)));
  }
  if (count == 0) return;
  const x = load<f64>(a);
  const y = load<f64>(b);
  store<f64>(a, x * cosine - y * sine);
  store<f64>(b, x * sine + y * cosine);
}
