// Floats, correctly rounded by the first of three ways that is sure: one exact division, a 64-bit product, or JavaScript.
import { byteAt, MINUS, PLUS, spells, ZERO } from "./bytes";
import { highProduct } from "./digits";
import { firstEntry, rowCount, stride, unwrap, valueEnd, values, valueStart } from "./fields";
import { hasNumericWord } from "./missing-words";
import { decimalMark, digits, exponent, isCut, isDeclared, isNegative, isWhole, readNumeral } from "./numerals";

/** The powers of ten that a float holds exactly. */
const EXACT_POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
const LARGEST_EXACT: u64 = 1 << 53;

/** The leading 128 bits, low word first, of each power of ten from `-powerReach` to `powerReach`. */
let powers: usize = 0;
let powerReach: i32 = 0;

export function setPowers(at: usize, reach: i32): void {
  powers = at;
  powerReach = reach;
}

/** How many rows `parseFloats` left to JavaScript. */
export let deferredCount: i32 = 0;

/** Constants that come from memory stay in registers. */
const LANES = memory.data<u8>([240, 241, 242, 243, 244, 245, 246, 247, 248, 249, 250, 251, 252, 253, 254, 255], 16);
const FACTORS = memory.data<u32>([0x30303030, 0x09090909, 0x0a010a01, 0x00010064, 0x00012710]);

/**
 * Reads 64-bit floats.
 * @param deferred Takes the rows whose values are too close to call, inverted if the value is negative.
 */
export function parseFloats(deferred: usize): i32 {
  deferredCount = 0;
  for (let row = 0; row < rowCount; row++) {
    const entry = firstEntry + <usize>row * stride;
    if (!hasNumericWord && load<u32>(entry, 4) - load<u32>(entry) <= 18) row = parseShort(row);
    if (row < rowCount && !parseWithCare(row, values + (row << 3), deferred)) return row;
  }
  return rowCount;
}

/** Reads rows of up to 15 bare digits and a decimal mark, and returns the first other row. */
function parseShort(row: i32): i32 {
  const step = stride;
  const end = values + (rowCount << 3);
  const mark = i8x16.splat(<i8>decimalMark);
  const lanes = v128.load(LANES);
  const zeros = v128.load32_splat(FACTORS);
  const nines = v128.load32_splat(FACTORS, 4);
  const byTen = v128.load32_splat(FACTORS, 8);
  const byHundred = v128.load32_splat(FACTORS, 12);
  const byTenThousand = v128.load32_splat(FACTORS, 16);
  let target = values + (row << 3);
  for (let entry = firstEntry + <usize>row * step; target < end; entry += step, target += 8) {
    let start = <usize>load<u32>(entry) + 1;
    let length = load<u32>(entry, 4) - <u32>start;
    const sign = <u32>(byteAt(start) == MINUS);
    start += sign;
    length -= sign;
    const text = v128.load(start);
    const wholeDigits = <u32>ctz(i8x16.bitmask(i8x16.eq(text, mark)) | (1 << length));
    const hasMark = <u32>(wholeDigits < length);

    // Moves the digits to the last lanes and closes the mark's gap. A lane with a negative source becomes 0.
    let sources = i8x16.add(lanes, i8x16.splat(<i8>length));
    sources = i8x16.add(sources, i8x16.gt_s(i8x16.splat(<i8>((wholeDigits + 1) * hasMark)), sources));
    const bytes = i8x16.swizzle(v128.xor(text, zeros), sources);
    const hasLeadingZero = (<u32>(byteAt(start) == ZERO)) & (<u32>(wholeDigits > 1));
    if (length - hasMark - 1 >= 15 || hasLeadingZero || v128.any_true(i8x16.sub_sat_u(bytes, nines))) break;

    const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(bytes, byTen), 8), byHundred);
    const eights = i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), byTenThousand), 0);
    const whole = (eights & 0xffffffff) * 100_000_000 + (eights >> 32);
    const size = <f64>(<i64>whole) / load<f64>((length - wholeDigits - hasMark) << 3, EXACT_POWERS);
    store<u64>(target, reinterpret<u64>(size) | ((<u64>sign) << 63));
  }
  return <i32>((target - values) >> 3);
}

function parseWithCare(row: i32, target: usize, deferred: usize): bool {
  store<f64>(target, 0);
  if (!unwrap(row)) return true;
  if (readNumeral(valueStart, valueEnd)) {
    if (isWhole && digits > LARGEST_EXACT && !isDeclared) return false;
    const size = nearestFloat();
    if (isNaN(size)) store<i32>(deferred + (deferredCount++ << 2), isNegative ? ~row : row);
    store<f64>(target, isNegative ? -size : size);
    return true;
  }
  const sign = byteAt(valueStart);
  store<f64>(target, sign == MINUS ? -Infinity : Infinity);
  return isInfinity(valueStart + <usize>(sign == MINUS || sign == PLUS));
}

function isInfinity(start: usize): bool {
  const length = <i32>(valueEnd - start);
  return (length == 3 || length == 8) && spells(start, "infinity", length);
}

/** The size of the numeral that was just read, or NaN if it is too close to call. */
function nearestFloat(): f64 {
  if (digits == 0) return 0;
  if (digits <= LARGEST_EXACT && abs(exponent) <= 22) {
    const power = load<f64>(abs(exponent) << 3, EXACT_POWERS);
    return exponent < 0 ? <f64>(<i64>digits) / power : <f64>(<i64>digits) * power;
  }
  if (abs(exponent) > powerReach) return NaN;

  const shift = clz(digits);
  const product = highProduct(digits << shift, load<u64>(powers + ((exponent + powerReach) << 4), 8));
  // Each factor and the product were cut short, so the truth lies less than `doubt` above the product.
  const doubt: u64 = isCut ? 2 + (1 << shift) : 2;
  const spare = 10 + (product >> 63);
  const rest = product & ((1 << spare) - 1);
  const half: u64 = 1 << (spare - 1);
  if (rest <= half && rest + doubt > half) return NaN;

  // 217706 / 65536 is the binary logarithm of ten.
  const biased = <i64>((exponent * 217706) >> 16) + <i64>spare - <i64>shift + 1076;
  if (biased < 1 || biased > 2045) return NaN;
  return reinterpret<f64>(((<u64>(biased - 1)) << 52) + (product >> spare) + <u64>(rest > half));
}

/** Packs the floats into 32 bits each, in place. */
export function narrowFloats(rows: i32): void {
  for (let row = 0; row < rows; row++) store<f32>(values + (row << 2), <f32>load<f64>(values + (row << 3)));
}
