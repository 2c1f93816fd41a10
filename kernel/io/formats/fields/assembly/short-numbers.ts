// The usual numbers, which are short and bare, without a branch on their format. Each function reads rows from the
// given one, and returns the first that it leaves to others. A call in these loops would spill their registers.
import { byteAt, MINUS } from "../../../../compute/text/assembly/ascii";
import { powerOfTen } from "../../../../compute/text/assembly/digits";
import { decimalMark } from "../../../../compute/text/assembly/numerals";
import { firstEntry, rowCount, stride, values } from "./fields";

/** Constants that come from memory stay in registers. */
const FACTORS = memory.data<u32>([0x30303030, 0x09090909, 0x0a010a01, 0x00010064, 0x00012710, 0x1d1d1d1d]);

/** Gives each eight of the digits as a 32-bit number. */
function joinLanes(digits: v128, byTen: v128, byHundred: v128, byTenThousand: v128): v128 {
  const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, byTen), 8), byHundred);
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), byTenThousand);
}

/** A float holds any number of this many digits exactly. */
const MOST_DIGITS = 15;
/** Stands for every length past a vector's. */
const TOO_LONG: u32 = 17;

/** For each form of numeral: the lanes of its digits, its signed divisor, and the least that its digits may be. */
const FORMS = memory.data(32 * 2 * 18 * 18, 16);

/** @param markAt The length, if there is no decimal mark. */
function formOf(length: u32, markAt: u32, sign: u32): usize {
  return (2 * (18 * length + markAt) + sign) << 5;
}

function describeForm(length: i32, markAt: i32, sign: i32): void {
  const form = FORMS + formOf(length, markAt, sign);
  const count = length - sign - <i32>(markAt < length);
  store<u64>(form, u64.MAX_VALUE, 24);
  if (count < 1 || count > MOST_DIGITS || length == <i32>TOO_LONG) return;
  // The digits move to the last lanes, and close the mark's gap. The other lanes become 0.
  memory.fill(form, 255, 16);
  for (let at = sign, lane = 16 - count; at < length; at++) if (at != markAt) store<u8>(form + lane++, at);
  store<f64>(form, <f64>(1 - 2 * sign) * <f64>powerOfTen(max(0, length - markAt - 1)), 16);
  // A first digit of 0 is right only if it is the last before the mark.
  store<u64>(form, markAt - sign > 1 ? powerOfTen(count - 1) : 0, 24);
}

for (let length = 0; length <= <i32>TOO_LONG; length++) {
  for (let form = 0; form < 2 * (length + 1); form++) describeForm(length, form >> 1, form & 1);
}

/**
 * Reads numbers of up to 15 digits as `i64` or `f64`.
 * @param minus The byte that may stand before them.
 */
export function parseShort<Value>(row: i32, minus: u32 = MINUS): i32 {
  const step = stride;
  const end = values + (rowCount << 3);
  const mark = i8x16.splat(<i8>decimalMark);
  const zeros = v128.load32_splat(FACTORS);
  const nines = v128.load32_splat(FACTORS, 4);
  const byTen = v128.load32_splat(FACTORS, 8);
  const byHundred = v128.load32_splat(FACTORS, 12);
  const byTenThousand = v128.load32_splat(FACTORS, 16);
  let target = values + (row << 3);
  for (let entry = firstEntry + <usize>row * step; target < end; entry += step, target += 8) {
    const start = <usize>load<u32>(entry) + 1;
    const length = min(load<u32>(entry, 4) - <u32>start, TOO_LONG);
    const sign = <u32>(byteAt(start) == minus);
    const text = v128.load(start);
    const markAt = isFloat<Value>() ? <u32>ctz(i8x16.bitmask(i8x16.eq(text, mark)) | (1 << length)) : length;
    const form = inline.always(formOf(length, markAt, sign));
    const digits = i8x16.swizzle(v128.xor(text, zeros), v128.load(form, FORMS));
    if (v128.any_true(i8x16.sub_sat_u(digits, nines))) break;

    const eights = i64x2.extract_lane(inline.always(joinLanes(digits, byTen, byHundred, byTenThousand)), 0);
    const whole = (eights & 0xffffffff) * 100_000_000 + (eights >>> 32);
    if (<u64>whole < load<u64>(form, FORMS + 24)) break;
    if (isFloat<Value>()) store<f64>(target, <f64>whole / load<f64>(form, FORMS + 16));
    else store<i64>(target, (whole ^ -(<i64>sign)) + sign);
  }
  return <i32>((target - values) >> 3);
}

/** For eight bytes that end with a field: how far each is from the byte after it, and two masks of the last. */
const LANES = memory.data<u64>([0x0102030405060708, 0x0001010101010101, 0xff00000000000000, 0xffffffff00000009], 16);
/** Spreads the low byte of each half over that half. */
const SPREAD = memory.data<u64>([0, 0x0808080808080808], 16);

/** Reads signed integers of up to eight characters, two rows a step. */
export function parsePairs(row: i32): i32 {
  const step = stride;
  const last = values + (rowCount << 3) - 8;
  const zeros = v128.load32_splat(FACTORS);
  const nines = v128.load32_splat(FACTORS, 4);
  const byTen = v128.load32_splat(FACTORS, 8);
  const byHundred = v128.load32_splat(FACTORS, 12);
  const byTenThousand = v128.load32_splat(FACTORS, 16);
  const minuses = v128.load32_splat(FACTORS, 20);
  const distances = v128.load64_splat(LANES);
  const onesBeforeLast = v128.load64_splat(LANES, 8);
  const lastLanes = v128.load64_splat(LANES, 16);
  const widestSpans = v128.load64_splat(LANES, 24);
  const spread = v128.load(SPREAD);
  let target = values + (row << 3);
  for (let entry = firstEntry + <usize>row * step; target < last; entry += 2 * step, target += 16) {
    const bounds = v128.load64_lane(entry + step, v128.load64_zero(entry), 1);
    const text = v128.load64_lane(load<u32>(entry + step, 4) - 8, v128.load64_zero(load<u32>(entry, 4) - 8), 1);
    // A span counts the byte before the field too.
    const spans = i32x4.sub(i64x2.shr_u(bounds, 32), bounds);
    const inField = i8x16.gt_s(i8x16.swizzle(spans, spread), distances);
    const bytes = v128.and(v128.xor(text, zeros), inField);
    const signs = v128.andnot(i8x16.eq(bytes, minuses), i64x2.shl(inField, 8));
    const inDigits = v128.xor(inField, signs);
    const digits = v128.and(bytes, inDigits);

    const least = v128.and(v128.andnot(inDigits, i64x2.shl(inDigits, 8)), onesBeforeLast);
    const wrongDigits = v128.or(i8x16.sub_sat_u(digits, nines), i8x16.sub_sat_u(least, digits));
    const wrongLengths = v128.or(v128.andnot(lastLanes, inDigits), i8x16.sub_sat_u(spans, widestSpans));
    if (v128.any_true(v128.or(wrongDigits, wrongLengths))) break;

    const sizes = i64x2.extend_low_i32x4_u(inline.always(joinLanes(digits, byTen, byHundred, byTenThousand)));
    const isPositive = i64x2.eq(inDigits, inField);
    v128.store(target, i64x2.sub(isPositive, v128.xor(sizes, isPositive)));
  }
  return <i32>((target - values) >> 3);
}
