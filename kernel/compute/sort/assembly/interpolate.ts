// The value that lies a `share` of the way from one value up to the next. A share is at least 0 and below 1.

export function interpolate(low: f64, high: f64, share: f64): f64 {
  if (share == 0 || low == high) return low;
  return isFinite(high - low) ? low + (high - low) * share : low * (1 - share) + high * share;
}

const TWO_TO_64: f64 = 18446744073709551616.0;

/** The whole part, exactly, for 64-bit integers. */
export function wholeBetween<T>(low: T, high: T, share: f64): T {
  return low + <T>highProduct(<u64>(high - low), <u64>(share * TWO_TO_64));
}

/** What `wholeBetween` leaves, from 0 to 1. */
export function fractionBetween<T>(low: T, high: T, share: f64): f64 {
  return <f64>(<u64>(high - low) * <u64>(share * TWO_TO_64)) / TWO_TO_64;
}

/** The upper half of a 128-bit product. */
function highProduct(a: u64, b: u64): u64 {
  const first = (a >> 32) * <u32>b + ((<u64>(<u32>a) * <u32>b) >> 32);
  const second = <u64>(<u32>a) * (b >> 32) + <u32>first;
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
