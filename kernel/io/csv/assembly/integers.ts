import { byteAt, MINUS } from "./dialect";
import { firstEntry, hasNumericWord, rowCount, unwrap, valueEnd, values, valueStart } from "./fields";
import { digits, exponent, isCut, isDeclared, isNegative, isWhole, readNumeral } from "./numerals";
import { stride } from "./rows";

/** The value of eight digits, one in each byte, with the first lowest. */
function joinDigits(bytes: u64): u64 {
  const pairs = ((bytes * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

/** Reads 64-bit integers. Up to eight bare digits are read at once. */
export function parseIntegers(isSigned: bool): i32 {
  const rows = rowCount;
  const step = stride;
  const longest: usize = hasNumericWord ? 0 : 8;
  const minus = isSigned ? MINUS : 256;
  let target = values;
  let entry = firstEntry;
  for (let row = 0; row < rows; row++, entry += step, target += 8) {
    let start = <usize>load<u32>(entry) + 1;
    let length = <usize>load<u32>(entry, 4) - start;
    const sign = <usize>(byteAt(start) == minus);
    start += sign;
    length -= sign;
    const text = load<u64>(start) ^ 0x3030303030303030;
    const bytes = text << (64 - ((<u64>length) << 3));
    const nonDigits = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
    // Lone zeros are common and come at random, so this test must not branch on the first digit alone.
    const hasLeadingZero = (<u32>((text & 255) == 0)) & (<u32>(length > 1));
    if (length - 1 < longest && (nonDigits | hasLeadingZero) == 0) {
      store<u64>(target, (inline.always(joinDigits(bytes)) ^ -(<u64>sign)) + sign);
    } else if (!parseWithCare(row, target, isSigned)) {
      return row;
    }
  }
  return rows;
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
