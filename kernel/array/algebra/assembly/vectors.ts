// Loops over contiguous runs of float64. Each stops exactly at its count.

export function dot(a: usize, b: usize, count: usize): f64 {
  const zero = f64x2.splat(0);
  let first = zero,
    second = zero,
    third = zero,
    fourth = zero;
  for (; count >= 8; count -= 8, a += 64, b += 64) {
    first = f64x2.add(first, f64x2.mul(v128.load(a), v128.load(b)));
    second = f64x2.add(second, f64x2.mul(v128.load(a, 16), v128.load(b, 16)));
    third = f64x2.add(third, f64x2.mul(v128.load(a, 32), v128.load(b, 32)));
    fourth = f64x2.add(fourth, f64x2.mul(v128.load(a, 48), v128.load(b, 48)));
  }
  const sums = f64x2.add(f64x2.add(first, second), f64x2.add(third, fourth));
  let sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  for (; count > 0; count--, a += 8, b += 8) sum += load<f64>(a) * load<f64>(b);
  return sum;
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
