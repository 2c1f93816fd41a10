// Whole numbers and decimals as text. Every `put` function returns the end of what it wrote, and may spoil 8 bytes after that.
import { byteAt, MINUS, POINT, putByte, ZERO } from "./ascii";
import { setOffset } from "./bytes";
import { highProduct, ZEROS } from "./digits";

export const EIGHT_DIGITS: u64 = 100_000_000;

/** The eight digits of a number, one in each byte with the first lowest. Each step halves all the groups at once. */
export function splitDigits(value: u32): u64 {
  const upper = (<u64>value * 109_951_163) >> 40;
  const fours = upper | ((value - 10_000 * upper) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds + ((fours - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens + ((pairs - 10 * tens) << 8);
}

/** Writes the last `width` of eight digits. */
export function putPadded(target: usize, value: u32, width: usize): usize {
  store<u64>(target, (inline.always(splitDigits(value)) | ZEROS) >> (64 - 8 * width));
  return target + width;
}

/** Writes a number of up to eight digits. */
export function putShort(target: usize, value: u32): usize {
  const digits = inline.always(splitDigits(value));
  const unused = ctz(digits | (1 << 56)) & 56;
  store<u64>(target, (digits | ZEROS) >> unused);
  return target + 8 - <usize>(unused >> 3);
}

/** A division of 64 bits costs far more than a product with the reciprocal. */
export function withoutEightDigits(value: u64): u64 {
  return inline.always(highProduct(value, 0xabcc77118461cefd)) >> 26;
}

export function putUnsigned(target: usize, value: u64): usize {
  if (value < EIGHT_DIGITS) return inline.always(putShort(target, <u32>value));
  const upper = inline.always(withoutEightDigits(value));
  // Up to 38 bits are left, and the divisor has eight factors of two.
  const top = <u32>(upper >> 8) / <u32>(EIGHT_DIGITS >> 8);
  target = select<usize>(inline.always(putShort(target, top)), target, top != 0);
  const middle = inline.always(splitDigits(<u32>(upper - top * EIGHT_DIGITS)));
  const unused = ctz(middle | (<u64>(top != 0))) & 56;
  store<u64>(target, (middle | ZEROS) >> unused);
  return inline.always(putPadded(target + 8 - <usize>(unused >> 3), <u32>(value - upper * EIGHT_DIGITS), 8));
}

export function putSign(target: usize, isNegative: bool): usize {
  store<u8>(target, MINUS);
  return target + <usize>isNegative;
}

/** Writes a number of 128 bits, by long division. */
function putWide(target: usize, high: u64, low: u64): usize {
  if (high == 0) return putUnsigned(target, low);
  const upper = ((high % EIGHT_DIGITS) << 32) | (low >> 32);
  const lower = ((upper % EIGHT_DIGITS) << 32) | (low & 0xffffffff);
  target = putWide(target, high / EIGHT_DIGITS, ((upper / EIGHT_DIGITS) << 32) | (lower / EIGHT_DIGITS));
  return putPadded(target, <u32>(lower % EIGHT_DIGITS), 8);
}

export function putDecimal(target: usize, high: i64, low: u64, scale: i32, mark: u32): usize {
  const start = putSign(target, high < 0);
  let end = high < 0 ? putWide(start, ~high + <i64>(low == 0), -low) : putWide(start, high, low);
  if (scale <= 0) {
    if (high != 0 || low != 0) for (; scale < 0; scale++) end = putByte(end, ZERO);
    return end;
  }
  const lacking = scale + 1 - <i32>(end - start);
  if (lacking > 0) {
    for (let at = end + lacking - 1; at >= start; at--)
      store<u8>(at, at < start + lacking ? ZERO : byteAt(at - lacking));
    end += lacking;
  }
  for (let at = end; at > end - scale; at--) store<u8>(at, load<u8>(at - 1));
  store<u8>(end - scale, mark);
  return end + 1;
}

/** Formats int64 values, with a point before their last `scale` digits. */
export function integersToText(values: usize, rows: i32, ends: usize, out: usize, scale: i32): void {
  for (let row = 0, target = out; row < rows; row++) {
    const value = load<i64>(values + 8 * row);
    target =
      scale == 0
        ? putUnsigned(putSign(target, value < 0), abs(value))
        : putDecimal(target, value >> 63, value, scale, POINT);
    setOffset(ends, row + 1, target - out);
  }
}
