import { isMissing } from "../../runtime/assembly/layout";
import { offsetAt } from "./bytes";
import { nearestFloat } from "./nearest-float";
import { digits, fitsSigned, isNegative, readSigned, scaleDigits } from "./numerals";

/**
 * Reads numerals from `row` on, and returns the first row that it leaves to JavaScript, or `rows`.
 * @param scale The decimals that int64 digits keep, or -1 for float64.
 */
export function readNumbers(
  offsets: usize,
  bytes: usize,
  rows: i32,
  validity: usize,
  row: i32,
  values: usize,
  scale: i32,
): i32 {
  for (; row < rows; row++) {
    const target = values + (row << 3);
    store<u64>(target, 0);
    if (inline.always(isMissing(validity, row))) continue;
    const start = bytes + offsetAt(offsets, row);
    const end = bytes + offsetAt(offsets, row + 1);
    if (start == end || !inline.always(readSigned(start, end))) break;
    if (scale < 0) {
      const size = nearestFloat();
      if (isNaN(size)) break;
      store<f64>(target, isNegative ? -size : size);
    } else {
      if (!scaleDigits(scale) || !fitsSigned()) break;
      store<u64>(target, isNegative ? -digits : digits);
    }
  }
  return row;
}
