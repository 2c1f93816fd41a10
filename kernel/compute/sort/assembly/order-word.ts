/** In the order of `ORDER_KINDS` in kernels.ts. */
export const enum Kind {
  Int64,
  Uint64,
  Float64,
  Text,
  /** Only the search for nearest keys takes these whole. */
  Decimal,
}

/** A word whose unsigned order is that of the values, unless they are NaN. Both zeros have the same. */
export function orderWord<T>(value: T): u64 {
  if (!isFloat<T>()) return isSigned<T>() ? <u64>((<i64>value) ^ i64.MIN_VALUE) : <u64>value;
  const bits = reinterpret<i64>(<f64>value + 0.0);
  return <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

/** The order word of the 8-byte number at an address. */
export function orderWordAt(kind: Kind, address: usize): u64 {
  if (kind == Kind.Uint64) return load<u64>(address);
  if (kind == Kind.Int64) return inline.always(orderWord<i64>(load<i64>(address)));
  return inline.always(orderWord<f64>(load<f64>(address)));
}
