// The numbers, such as -999, that stand for a missing value however they are written.
import { digits, exponent, isNegative } from "../../../../compute/text/assembly/numerals";
import { markMissing } from "./fields";

/** Each takes 16 bytes: its digits without the zeros that end them, its exponent, and whether it is negative. */
let numbers: usize = 0;
let numbersEnd: usize = 0;

export function setMissingNumbers(at: usize, count: i32): void {
  numbers = at;
  numbersEnd = at + (count << 4);
}

/** Marks the row as missing if the numeral that was just read is one of the numbers, and returns whether it is. */
export function markMissingNumber(row: i32): bool {
  if (numbers == numbersEnd) return false;
  let size = digits;
  let power = size == 0 ? 0 : exponent;
  for (; size != 0 && size % 10 == 0; power++) size /= 10;
  for (let at = numbers; at < numbersEnd; at += 16) {
    if (load<u64>(at) == size && load<i32>(at, 8) == power && (size == 0 || load<bool>(at, 12) == isNegative)) {
      markMissing(row);
      return true;
    }
  }
  return false;
}
