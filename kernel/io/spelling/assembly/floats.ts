// Floats as Python spells them: the fewest digits, and always a decimal mark or an exponent, so that they stay floats.
import { byteAt, code, MINUS, PLUS, ZERO } from "../../fields/assembly/bytes";
import { ZEROS } from "../../fields/assembly/digits";
import { endCell, firstCell, isPresent, putByte, putMissing, putWord, rowCount } from "./cells";
import { putPadded, putShort, putSign, putUnsigned, splitDigits } from "./numbers";
import { exponent, shortestDigits } from "./shortest";

/** Moves up to 16 digits along, and puts the decimal mark before them. */
function insertMark(at: usize, mark: u32): void {
  v128.store(at, v128.load(at), 1);
  store<u8>(at, mark);
}

/** @param bits Those of a positive float with `width` bits of fraction, whose least value is two to the `least`. */
function putShortest(target: usize, bits: u64, width: u64, least: i32, mark: u32): usize {
  const biased = <i32>(bits >> width);
  const fraction = bits & ((1 << width) - 1);
  const whole = fraction | ((<u64>(biased != 0)) << width);
  const digits = inline.always(shortestDigits(whole, least + max(biased - 1, 0), fraction == 0 && biased > 1));
  let end = putUnsigned(target, digits);
  const point = <i32>(end - target) + exponent;
  const last = load<u64>(end - 8) ^ ZEROS;
  if (last != 0 && end - target >= 8) end -= <usize>(clz(last) >> 3);
  else while (byteAt(end - 1) == ZERO) end--;
  const count = <i32>(end - target);

  if (point > 16 || point < -3) {
    insertMark(target + 1, mark);
    end = putByte(putByte(end + <usize>(count > 1), code("e")), point > 0 ? PLUS : MINUS);
    const power = <u32>abs(point - 1);
    return putPadded(end, power, power < 100 ? 2 : 3);
  }
  if (point <= 0) {
    const first = v128.load(target);
    const seventeenth = byteAt(target + 16);
    const start = target + 2 - point;
    store<u64>(target, ZEROS);
    store<u8>(target, mark, 1);
    v128.store(start, first);
    store<u8>(start, seventeenth, 16);
    return start + count;
  }
  if (count <= point) v128.store(end, i64x2.splat(ZEROS));
  if (count == point) store<u8>(end, ZERO);
  else if (count < point) store<u8>(target + point, ZERO);
  insertMark(target + point, mark);
  return target + max(count, point + 1) + 1;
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

/** @param isJson Whether infinity is spelled in full, as the readers of JSON that allow it expect. */
export function spellFloats(values: usize, isWide: bool, mark: u32, isJson: bool): void {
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
      else if (isWide) target = putShortest(target, reinterpret<u64>(size), 52, -1074, mark);
      else target = putShortest(target, reinterpret<u32>(<f32>size), 23, -149, mark);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}
