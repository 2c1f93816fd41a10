// Exact sums of 64-bit integers. A sum is its state, which wraps around, plus its carry times 2^64. The carries are an
// int64 for each group, apart from the states, since few sums ever touch one.

/** The high word of 10^38. */
const DECIMAL_LIMIT: i64 = 0x4b3b4ca85a86c47a;

function addWithCarry<T>(state: usize, carry: usize, value: T): void {
  const before = load<T>(state);
  const sum = (before + value) as T;
  store<T>(state, sum);
  const wraps = isSigned<T>() ? ((before ^ sum) & (value ^ sum)) < 0 : sum < before;
  if (wraps) store<i64>(carry, load<i64>(carry) + (value < 0 ? -1 : 1));
}

function sumByGroup<T>(ids: usize, count: i32, stride: i32, states: usize, carries: usize, values: usize): void {
  let row = 0;
  do {
    const id = load<i32>(ids + (row << 2));
    inline.always(addWithCarry<T>(states + id * stride, carries + (id << 3), load<T>(values + (row << 3))));
  } while (++row < count);
}

/** A number that no value's magnitude passes. */
export function magnitudeBound(signed: bool, count: i32, values: usize): f64 {
  const signs = i64x2.splat(signed ? -1 : 0);
  const end = values + (count << 3);
  let bits = i64x2.splat(0);
  for (; values + 32 <= end; values += 32) {
    bits = v128.or(bits, v128.or(magnitudes(v128.load(values), signs), magnitudes(v128.load(values, 16), signs)));
  }
  for (; values < end; values += 8) bits = v128.or(bits, magnitudes(v128.load64_zero(values), signs));
  return <f64>(<u64>(i64x2.extract_lane(bits, 0) | i64x2.extract_lane(bits, 1)));
}

/** `magnitudeBound` of 128-bit integers. It is infinite unless their low words hold them. */
export function longMagnitudeBound(count: i32, values: usize): f64 {
  let bits = i64x2.splat(0);
  // Flipped by its sign, a value that fits has no high word, and a low one that is at most 1 less than its magnitude.
  for (const end = values + (count << 4); values < end; values += 16) {
    const value = v128.load(values);
    bits = v128.or(bits, v128.xor(value, i32x4.shr_s(i32x4.shuffle(value, value, 1, 1, 1, 1), 31)));
  }
  return i64x2.extract_lane(bits, 1) == 0 ? <f64>i64x2.extract_lane(bits, 0) + 1 : Infinity;
}

/** Adds 128-bit integers, and says whether every sum still has at most 38 digits. */
export function sumLongIntegers(
  ids: usize,
  count: i32,
  stride: i32,
  states: usize,
  carries: usize,
  values: usize,
): bool {
  let fits = true;
  for (let row = 0; row < count; row++, values += 16) {
    const id = load<i32>(ids + (row << 2));
    if (id < 0) continue;
    const carry = carries + (id << 3);
    store<i64>(carry, load<i64>(carry) + load<i64>(values, 8) + i64(load<i64>(values) < 0));
    inline.always(addWithCarry<i64>(states + id * stride, carry, load<i64>(values)));
    const high = load<i64>(carry) - i64(load<i64>(states + id * stride) < 0);
    if (high > DECIMAL_LIMIT || high < ~DECIMAL_LIMIT) fits = false;
  }
  return fits;
}

/** Writes signed sums as 128-bit integers. */
export function joinCarries(count: i32, stride: i32, states: usize, carries: usize, out: usize): void {
  for (let id = 0; id < count; id++, out += 16) {
    const low = load<i64>(states + id * stride);
    store<i64>(out, low);
    store<i64>(out, load<i64>(carries + (id << 3)) + (low >> 63), 8);
  }
}

/** No less than each value's magnitude: a signed one has a bit set wherever it differs from the bit below. */
function magnitudes(values: v128, signs: v128): v128 {
  return v128.xor(values, v128.and(i64x2.shl(values, 1), signs));
}

/** There is at least one row. */
export function sumIntegers(
  signed: bool,
  ids: usize,
  count: i32,
  stride: i32,
  states: usize,
  carries: usize,
  values: usize,
): void {
  if (signed) sumByGroup<i64>(ids, count, stride, states, carries, values);
  else sumByGroup<u64>(ids, count, stride, states, carries, values);
}

/** Adds values to one state. The sum of their upper halves cannot wrap, and tells how often the whole sum did. */
export function sumAllIntegers(signed: bool, count: i32, state: usize, carry: usize, values: usize): void {
  // With its sign flipped, a value is unsigned and 2^63 greater.
  const flip = i64x2.splat(signed ? i64.MIN_VALUE : 0);
  const end = values + ((count & ~1) << 3);
  let sums = count & 1 ? v128.load64_zero(end) : i64x2.splat(0);
  let uppers = i64x2.shr_u(v128.xor(sums, flip), 32);
  if (values < end) {
    do {
      const pair = v128.load(values);
      sums = i64x2.add(sums, pair);
      uppers = i64x2.add(uppers, i64x2.shr_u(v128.xor(pair, flip), 32));
    } while ((values += 16) < end);
  }
  const sum = i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1);
  const bias: i64 = signed ? (((count & ~1) + 2) as i64) << 31 : 0;
  const upper = i64x2.extract_lane(uppers, 0) + i64x2.extract_lane(uppers, 1) - bias;
  const lower = sum - (upper << 32);
  store<i64>(carry, load<i64>(carry) + ((upper + (lower >> 32)) >> 32) + i64(signed && sum < 0));
  if (signed) addWithCarry<i64>(state, carry, sum);
  else addWithCarry<u64>(state, carry, sum as u64);
}
