import { MINUS } from "./bytes";
import { joinDigits, nonDigits, ZEROS } from "./digits";
import { firstEntry, rowCount, stride, unwrap, valueEnd, values, valueStart } from "./fields";
import { hasNumericWord } from "./missing-words";
import { digits, exponent, isCut, isDeclared, isNegative, isWhole, readNumeral } from "./numerals";

/** Reads 64-bit integers. */
export function parseIntegers(isSigned: bool): i32 {
  for (let row = 0; row < rowCount; row++) {
    if (!hasNumericWord) row = parseShort(row, isSigned ? MINUS : 256);
    if (row < rowCount && !parseWithCare(row, values + (row << 3), isSigned)) return row;
  }
  return rowCount;
}

/** Reads rows of up to eight bare digits, and returns the first other row. A call in this loop would spill its registers. */
function parseShort(row: i32, minus: u32): i32 {
  const step = stride;
  const end = values + (rowCount << 3);
  let target = values + (row << 3);
  for (let entry = firstEntry + <usize>row * step; target < end; entry += step, target += 8) {
    const before = load<u32>(entry);
    const sign = <u32>(<u32>load<u8>(before, 1) == minus);
    const lastDigit = load<u32>(entry, 4) - before - sign - 2;
    const text = load<u64>(before + sign, 1) ^ ZEROS;
    const bytes = text << (56 - ((<u64>lastDigit) << 3));
    if (lastDigit > 7 || inline.always(nonDigits(bytes)) != 0) break;
    // A first digit of 0 is right only if it is the last.
    if (((<u32>text) & 255) * 8 < lastDigit) break;
    store<u64>(target, (inline.always(joinDigits(bytes)) ^ -(<u64>sign)) + sign);
  }
  return <i32>((target - values) >> 3);
}

function parseWithCare(row: i32, target: usize, isSigned: bool): bool {
  store<u64>(target, 0);
  if (!unwrap(row)) return true;
  if (!readNumeral(valueStart, valueEnd) || isCut || !(isWhole || isDeclared)) return false;
  let size = digits;
  for (let power = exponent; power != 0 && size != 0; power += power < 0 ? 1 : -1) {
    if (power < 0 ? size % 10 != 0 : size > u64.MAX_VALUE / 10) return false;
    size = power < 0 ? size / 10 : size * 10;
  }
  store<u64>(target, isNegative ? -size : size);
  if (isSigned) return size <= <u64>i64.MAX_VALUE + <u64>isNegative;
  return !isNegative || size == 0;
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
