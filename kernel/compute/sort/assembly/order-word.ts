/** In the order of `ORDER_KINDS` in ordering.ts. */
export const enum Kind {
  Int64,
  Uint64,
  Float64,
  Text,
}

/** A word whose unsigned order is that of the numbers. */
export function orderWord(kind: Kind, value: usize): u64 {
  if (kind == Kind.Uint64) return load<u64>(value);
  if (kind == Kind.Int64) return <u64>(load<i64>(value) ^ i64.MIN_VALUE);
  const bits = reinterpret<i64>(load<f64>(value) + 0.0);
  return <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}
