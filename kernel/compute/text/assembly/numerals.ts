// The grammar of numbers, for integers and floats, in files and in columns of text. The style starts as that of a cast.
import { byteAt, code, isDigit, MINUS, PLUS, POINT, SPACE, ZERO } from "./ascii";
import { joinDigits, nonDigits, powerOfTen, ZEROS } from "./digits";

export let decimalMark: u32 = POINT;
/** One byte, `NO_BREAK_SPACE`, or 0 for none. */
let thousandsMark: u32 = 0;
/** Whether the user chose the type. Leading zeros, 12.0 as an integer and rounded whole numbers then fit. */
export let isDeclared = true;

/** Whether one thousands mark with no decimal mark after it, as in 1.234, does not fit. */
let refusesLoneGroup = false;
/** Whether +4930555012 and 12E34 do not fit. */
let refusesCodes = false;

const NO_BREAK_SPACE: u32 = 0xa0;
/** The fewest digits of a telephone number with its country code. */
const TELEPHONE_DIGITS: usize = 7;

export function setNumberStyle(decimal: u32, thousands: u32, declared: bool, noLoneGroup: bool, noCodes: bool): void {
  decimalMark = decimal;
  thousandsMark = thousands;
  isDeclared = declared;
  refusesLoneGroup = noLoneGroup;
  refusesCodes = noCodes;
}

// The number that `readNumeral` read is `digits` times ten to the `exponent`.
export let isNegative = false;
export let digits: u64 = 0;
export let exponent: i32 = 0;
/** Whether it has more digits than 64 bits hold. */
export let isCut = false;
/** Whether it has neither a decimal mark nor an exponent. */
export let isWhole = false;
/** Its digits before the decimal mark, or 0 if it has an exponent. */
export let wholePart: u64 = 0;

const FULL: u64 = u64.MAX_VALUE / 10;
const LIMIT_BEFORE_EIGHT: u64 = u64.MAX_VALUE / 100_000_000;

/** Appends a run of digits, and returns the address after it. `scale` is what each adds to the exponent. */
function readDigits(at: usize, end: usize, scale: i32): usize {
  const start = at;
  let sum = digits;
  for (let count: usize = 8; count == 8 && sum < LIMIT_BEFORE_EIGHT; at += count) {
    const bytes = load<u64>(at) ^ ZEROS;
    count = min((<usize>ctz(inline.always(nonDigits(bytes)))) >> 3, end - at);
    // Two shifts, since one by all 64 bits would do nothing.
    const half = 32 - ((<u64>count) << 2);
    sum = sum * powerOfTen(<i32>count) + inline.always(joinDigits((bytes << half) << half));
  }
  for (; at < end; at++) {
    const digit = byteAt(at) - ZERO;
    if (digit > 9) break;
    if (sum < FULL || (sum == FULL && digit <= 5 && !isCut)) {
      sum = sum * 10 + digit;
    } else {
      isCut = true;
      exponent++;
    }
  }
  digits = sum;
  exponent += scale * <i32>(at - start);
  return at;
}

function thousandsMarkLength(at: usize): usize {
  if (thousandsMark != NO_BREAK_SPACE) return <usize>(byteAt(at) == thousandsMark);
  if (load<u16>(at) == 0xa0c2) return 2;
  return (load<u32>(at) & 0xffffff) == 0xaf80e2 ? 3 : 0;
}

/** Returns the address after the groups, or 0 if one has a wrong length. Indian groups have two digits, save the last. */
function readGroups(at: usize, end: usize): usize {
  let length: usize = 3;
  while (at < end && thousandsMarkLength(at) > 0) {
    const start = at + thousandsMarkLength(at);
    at = readDigits(start, end, 0);
    length = at - start;
    if (length != 3 && !(length == 2 && thousandsMark == 44)) return 0;
  }
  return length == 3 ? at : 0;
}

function readExponent(at: usize, end: usize): bool {
  const sign = byteAt(at);
  if (sign == MINUS || sign == PLUS) at++;
  if (at >= end) return false;
  let power = 0;
  for (; at < end; at++) {
    if (!isDigit(byteAt(at))) return false;
    power = min(power * 10 + <i32>(byteAt(at) - ZERO), 100_000_000);
  }
  exponent += sign == MINUS ? -power : power;
  return true;
}

/** The bytes of the $, £, ¥ or € at an address, or 0. */
function currencyLength(at: usize): usize {
  if (load<u16>(at) == 0xa3c2 || load<u16>(at) == 0xa5c2) return 2;
  return (load<u32>(at) & 0xffffff) == 0xac82e2 ? 3 : <usize>(byteAt(at) == code("$"));
}

/** Reads a number as accounts have it: in brackets if it is negative, and with a currency sign on either side. */
function readAmount(start: usize, end: usize): bool {
  const isBracketed = byteAt(start) == code("(") && byteAt(end - 1) == code(")");
  const isDebt = isBracketed || byteAt(start) == MINUS;
  start += <usize>isDebt;
  end -= <usize>isBracketed;
  start += currencyLength(start);
  for (let length: usize = 3; length > 0; length--) {
    if (start + length < end && currencyLength(end - length) == length) end -= length;
  }
  if (byteAt(start) == SPACE) start++;
  if (byteAt(end - 1) == SPACE) end--;
  if (start >= end || !readSigned(start, end) || (isDebt && isNegative)) return false;
  isNegative = isNegative || isDebt;
  return true;
}

/** Returns whether the text is a number. (1.5) and $1.5 are so only if the user says so, since they may mean more. */
export function readNumeral(start: usize, end: usize): bool {
  if (inline.always(readSigned(start, end))) return true;
  if (byteAt(end - 1) != MINUS) return isDeclared && readAmount(start, end);
  // A minus may follow, unless the text could be an open range such as 1990-.
  if (!isDigit(byteAt(start)) || !readSigned(start, end - 1) || (isWhole && !isDeclared)) return false;
  return (isNegative = true);
}

/** Whether digits that an E and more digits follow are an id, as 12E34 is. Programs write 1e34, 1.2E35 or 12E+34. */
function isId(start: usize, mark: usize, end: usize): bool {
  return isDigit(byteAt(mark + 1)) && (mark - start > 1 || (byteAt(mark) == code("E") && end - mark > 2));
}

/** Returns whether the text, which is not empty, is a number with no more than a sign before it. */
export function readSigned(start: usize, end: usize): bool {
  const hasPlus = byteAt(start) == PLUS;
  const hasLongMinus = (load<u32>(start) & 0xffffff) == 0x9288e2;
  isNegative = hasLongMinus || byteAt(start) == MINUS;
  if (isNegative || hasPlus) start += hasLongMinus ? 3 : 1;
  digits = 0;
  exponent = 0;
  isCut = false;

  let at = inline.always(readDigits(start, end, 0));
  let count = at - start;
  const startsWithZero = byteAt(start) == ZERO;
  if (startsWithZero && count > 1 && !isDeclared) return false;
  if (refusesCodes && !isNegative) {
    if (at == end ? hasPlus && count >= TELEPHONE_DIGITS : (byteAt(at) | 32) == 101 && isId(start, at, end))
      return false;
  }
  if (thousandsMark != 0 && count - 1 < 3 && !startsWithZero) at = readGroups(at, end);
  if (at == 0 || (refusesLoneGroup && at == start + count + 4 && (at == end || byteAt(at) != decimalMark)))
    return false;

  isWhole = at == end;
  wholePart = digits;
  if (at < end && byteAt(at) == decimalMark) {
    const fraction = at + 1;
    at = inline.always(readDigits(fraction, end, -1));
    count += at - fraction;
  }
  if (at != end) wholePart = 0;
  return count > 0 && (at == end || ((byteAt(at) | 32) == 101 && readExponent(at + 1, end)));
}

/** Makes `digits` the size of the numeral that was just read times ten to the `scale`, if that is whole and fits. */
export function scaleDigits(scale: i32): bool {
  let size = digits;
  for (let power = exponent + scale; power != 0 && size != 0; power += power < 0 ? 1 : -1) {
    if (power < 0 ? size % 10 != 0 : size > FULL) return false;
    size = power < 0 ? size / 10 : size * 10;
  }
  digits = size;
  return !isCut;
}

export function fitsSigned(): bool {
  return digits <= <u64>i64.MAX_VALUE + <u64>isNegative;
}
