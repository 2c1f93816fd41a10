// Floats, correctly rounded by the first of three ways that is sure: one exact division, a 64-bit product, or JavaScript.
import { byteAt, MINUS, PLUS, hasWord } from "../../../../compute/text/assembly/ascii";
import { highProduct } from "../../../../compute/text/assembly/digits";
import { firstEntry, rowCount, stride, unwrap, valueEnd, values, valueStart } from "./fields";
import { markMissingNumber } from "./missing-numbers";
import { hasNumericWord } from "./missing-words";
import { digits, exponent, isCut, isDeclared, isNegative, isWhole, readNumeral, wholePart } from "./numerals";
import { parseShort } from "./short-numbers";

/** The powers of ten that a float holds exactly. */
const EXACT_POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
const LARGEST_EXACT: u64 = 1 << 53;
/** From here on, floats are more than a hundredth apart. */
const LEAST_COARSE: u64 = 1 << 46;
/** No program needs more than 17 digits to write a float. */
const EIGHTEEN_DIGITS: u64 = 100_000_000_000_000_000;

/** The leading 128 bits, low word first, of each power of ten from `-powerReach` to `powerReach`. */
export let powers: usize = 0;
export let powerReach: i32 = 0;

export function setPowers(at: usize, reach: i32): void {
  powers = at;
  powerReach = reach;
}

/** How many rows `parseFloats` left to JavaScript. */
export let deferredCount: i32 = 0;

/**
 * Reads 64-bit floats.
 * @param deferred Takes the rows whose values are too close to call, inverted if the value is negative.
 */
export function parseFloats(deferred: usize): i32 {
  deferredCount = 0;
  for (let row = 0; row < rowCount; row++) {
    const entry = firstEntry + <usize>row * stride;
    if (!hasNumericWord && load<u32>(entry, 4) - load<u32>(entry) <= 17) row = parseShort<f64>(row);
    if (row < rowCount && !parseWithCare(row, values + (row << 3), deferred)) return row;
  }
  return rowCount;
}

function parseWithCare(row: i32, target: usize, deferred: usize): bool {
  store<f64>(target, 0);
  if (!unwrap(row)) return true;
  if (readNumeral(valueStart, valueEnd)) {
    if (markMissingNumber(row)) return true;
    if (wholePart >= LEAST_COARSE && !isDeclared && losesDigits()) return false;
    const size = nearestFloat();
    if (isNaN(size)) store<i32>(deferred + (deferredCount++ << 2), isNegative ? ~row : row);
    store<f64>(target, isNegative ? -size : size);
    return true;
  }
  const sign = byteAt(valueStart);
  store<f64>(target, sign == MINUS ? -Infinity : Infinity);
  return isInfinity(valueStart + <usize>(sign == MINUS || sign == PLUS));
}

/** Whether a float would change the units or the cents of the large numeral that was just read. */
function losesDigits(): bool {
  let significant = digits;
  while (significant % 10 == 0) significant /= 10;
  if (significant >= EIGHTEEN_DIGITS) return true;
  // Past 2^53, a whole number may be an id, and another must be a float's own digits.
  return wholePart > LARGEST_EXACT && (isWhole || significant > wholePart || <u64>(<f64>wholePart) != wholePart);
}

function isInfinity(start: usize): bool {
  const length = <i32>(valueEnd - start);
  return (length == 3 || length == 8) && hasWord(start, "infinity", length);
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

/** Packs the first `rows` floats into 32 bits each, in place. Returns the first row that is out of range, or `rows`. */
export function narrowFloats(rows: i32): i32 {
  for (let row = 0; row < rows; row++) {
    const value = load<f64>(values + (row << 3));
    if (isFinite(value) && !isFinite(<f32>value)) return row;
    store<f32>(values + (row << 2), <f32>value);
  }
  return rows;
}
