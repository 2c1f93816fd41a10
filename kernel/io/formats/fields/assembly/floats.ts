// Columns of floats. JavaScript rounds the few that are too close to call.
import { byteAt, MINUS, PLUS, hasWord } from "../../../../compute/text/assembly/ascii";
import { LARGEST_EXACT, nearestFloat } from "../../../../compute/text/assembly/nearest-float";
import {
  digits,
  isDeclared,
  isNegative,
  isWhole,
  readNumeral,
  wholePart,
} from "../../../../compute/text/assembly/numerals";
import { firstEntry, rowCount, stride, unwrap, valueEnd, values, valueStart } from "./fields";
import { markMissingNumber } from "./missing-numbers";
import { hasNumericWord } from "./missing-words";
import { parseShort } from "./short-numbers";

/** From here on, floats are more than a hundredth apart. */
const LEAST_COARSE: u64 = 1 << 46;
/** No program needs more than 17 digits to write a float. */
const EIGHTEEN_DIGITS: u64 = 100_000_000_000_000_000;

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

/** Packs the first `rows` floats into 32 bits each, in place. Returns the first row that is out of range, or `rows`. */
export function narrowFloats(rows: i32): i32 {
  for (let row = 0; row < rows; row++) {
    const value = load<f64>(values + (row << 3));
    if (isFinite(value) && !isFinite(<f32>value)) return row;
    store<f32>(values + (row << 2), <f32>value);
  }
  return rows;
}
