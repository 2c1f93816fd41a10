import {
  digits,
  fitsSigned,
  isDeclared,
  isNegative,
  isWhole,
  readNumeral,
  scaleDigits,
} from "../../../../compute/text/assembly/numerals";
import { rowCount, unwrap, valueEnd, values, valueStart } from "./fields";
import { markMissingNumber } from "./missing-numbers";
import { hasNumericWord } from "./missing-words";
import { parsePairs, parseShort } from "./short-numbers";

const NO_BYTE = 256;

/** Reads 64-bit integers. */
export function parseIntegers(isSigned: bool): i32 {
  for (let row = 0; row < rowCount; row++) {
    if (!hasNumericWord) row = isSigned ? parseShort<i64>(parsePairs(row)) : parseShort<i64>(row, NO_BYTE);
    if (row < rowCount && !parseWithCare(row, values + (row << 3), isSigned)) return row;
  }
  return rowCount;
}

function parseWithCare(row: i32, target: usize, isSigned: bool): bool {
  store<u64>(target, 0);
  if (!unwrap(row)) return true;
  if (!readNumeral(valueStart, valueEnd)) return false;
  if (markMissingNumber(row)) return true;
  if (!(isWhole || isDeclared) || !inline.always(scaleDigits(0))) return false;
  store<u64>(target, isNegative ? -digits : digits);
  return isSigned ? fitsSigned() : !isNegative || digits == 0;
}

/** Packs the first `rows` integers into `size` bytes each, in place. Returns the first row that is too large, or `rows`. */
export function narrowIntegers(rows: i32, size: i32, isSigned: bool): i32 {
  const spare = <i64>(64 - 8 * size);
  for (let row = 0; row < rows; row++) {
    const value = load<i64>(values + (row << 3));
    if ((isSigned ? (value << spare) >> spare : (value << spare) >>> spare) != value) return row;
    store<i32>(values + row * size, <i32>value);
  }
  return rows;
}
