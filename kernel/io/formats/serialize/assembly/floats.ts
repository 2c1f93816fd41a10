// Floats as Python writes them: the fewest digits, and always a decimal mark or an exponent, so that they stay floats.
import { code, MINUS, PLUS, putByte, putWord, ZERO } from "../../../../compute/text/assembly/ascii";
import { powerOfTen, ZEROS } from "../../../../compute/text/assembly/digits";
import {
  EIGHT_DIGITS,
  putPadded,
  putShort,
  putSign,
  splitDigits,
  withoutEightDigits,
} from "../../../../compute/text/assembly/format-numbers";
import { endCell, firstCell, isPresent, putMissing, rowCount } from "./cells";
import { exponent, shortestDigits } from "./shortest";

/** No float needs more. */
const MOST_DIGITS = 17;

const LANES = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 16);

function countDigits(value: u64): i32 {
  // 1233 / 4096 is the decimal logarithm of two.
  const fewest = ((64 - <i32>clz(value)) * 1233) >> 12;
  return fewest + <i32>(value >= powerOfTen(fewest));
}

/**
 * Writes a first digit and 16 more. Nothing is read back, and no branch asks where the mark is, since both would stall.
 * @param point How many digits come before the mark, or less than 1 if zeros come between them.
 */
function putDigits(target: usize, first: u32, rest: v128, point: i32, mark: u32): void {
  const zeros = i8x16.splat(<i8>ZERO);
  const start = target + select<i32>(0, 2 - point, point > 0);
  store<u64>(target, ZEROS);
  store<u8>(start, first | ZERO);
  v128.store(start, v128.or(rest, zeros), 1);
  const fraction = i8x16.swizzle(rest, i8x16.add(v128.load(LANES), i8x16.splat(<i8>max(point - 1, 0))));
  v128.store(start + max(point, 0), v128.or(fraction, zeros), 1);
  store<u8>(target + max(point, 1), mark);
}

/** @param bits Those of a positive float with `width` bits of fraction, whose least value is two to the `least`. */
function putShortest(target: usize, bits: u64, width: u64, least: i32, mark: u32): usize {
  const biased = <i32>(bits >> width);
  const fraction = bits & ((1 << width) - 1);
  const whole = fraction | ((<u64>(biased != 0)) << width);
  const digits = inline.always(shortestDigits(whole, least + max(biased - 1, 0), fraction == 0 && biased > 1));
  const length = inline.always(countDigits(digits));
  const point = length + exponent;

  const padded = digits * powerOfTen(MOST_DIGITS - length);
  const upper = <u32>inline.always(withoutEightDigits(padded));
  const first = upper / <u32>EIGHT_DIGITS;
  const middle = inline.always(splitDigits(upper - first * <u32>EIGHT_DIGITS));
  const last = inline.always(splitDigits(<u32>(padded - upper * EIGHT_DIGITS)));
  const count = MOST_DIGITS - <i32>((clz(last) + select<u64>(clz(middle), 0, last == 0)) >> 3);
  const hasExponent = <u32>(point + 3) > 19;
  inline.always(putDigits(target, first, i64x2(middle, last), hasExponent ? 1 : point, mark));
  if (!hasExponent) return target + select<i32>(max(count, point + 1) + 1, 2 - point + count, point > 0);

  const end = putByte(putByte(target + count + <usize>(count > 1), code("e")), point > 0 ? PLUS : MINUS);
  const power = <u32>abs(point - 1);
  return putPadded(end, power, power < 100 ? 2 : 3);
}

/** Unlike a cast, it has no range to check. */
function toInteger(whole: f64): u32 {
  return <u32>reinterpret<u64>(whole + 4503599627370496.0);
}

/** Writes a size that is so many hundred-millionths. */
function putFixed(target: usize, size: f64, parts: f64, mark: u32): usize {
  const whole = floor(size);
  target = putByte(inline.always(putShort(target, toInteger(whole))), mark);
  const digits = inline.always(splitDigits(toInteger(parts - 1e8 * whole)));
  store<u64>(target, digits | ZEROS);
  return target + 8 - <usize>(clz(digits | 1) >> 3);
}

/** @param isJson Whether infinity is written in full, as the readers of JSON that allow it expect. */
export function formatFloats(values: usize, isWide: bool, mark: u32, isJson: bool): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    const value = isWide ? load<f64>(values + (row << 3)) : <f64>load<f32>(values + (row << 2));
    if (inline.always(isPresent(row)) && !isNaN(value)) {
      target = putSign(target, reinterpret<i64>(value) < 0);
      const size = abs(value);
      const parts = nearest(size * 1e8);
      // Most data has few decimals. No two numbers of 15 digits read as the same float, so one that does is the shortest.
      if (size == 0 || (isWide && parts >= 1e4 && parts < 1e15 && parts / 1e8 == size)) {
        target = inline.always(putFixed(target, size, parts, mark));
      } else if (size == Infinity) target = putWord(target, isJson ? "Infinity" : "inf");
      else if (isWide) target = inline.always(putShortest(target, reinterpret<u64>(size), 52, -1074, mark));
      else target = putShortest(target, reinterpret<u32>(<f32>size), 23, -149, mark);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}
