// Whole numbers, and the other values that need no rounding.
import {
  EIGHT_DIGITS,
  putDecimal,
  putShort,
  putSign,
  putUnsigned,
} from "../../../../compute/text/assembly/format-numbers";
import { bitAt, endCell, firstCell, isPresent, putMissing, rowCount } from "./cells";

/** @param size The bytes of each value. */
export function formatIntegers(values: usize, size: i32, isSigned: bool): void {
  const spare = <i64>(64 - 8 * size);
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, values += size) {
    if (inline.always(isPresent(row))) {
      const high = load<i64>(values) << spare;
      const magnitude = <u64>(isSigned ? abs(high >> spare) : high >>> spare);
      target = putSign(target, isSigned && high < 0);
      if (magnitude < EIGHT_DIGITS) target = inline.always(putShort(target, <u32>magnitude));
      else target = putUnsigned(target, magnitude);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

const TRUE: u64 = 0x65757274;
const FALSE: u64 = 0x65736c6166;

export function formatBooleans(bits: usize): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    if (inline.always(isPresent(row))) {
      const isTrue = inline.always(bitAt(bits, row));
      store<u64>(target, select<u64>(TRUE, FALSE, isTrue));
      target += 5 - <usize>isTrue;
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

export function formatDecimals(values: usize, size: usize, scale: i32, mark: u32): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, values += size) {
    target = isPresent(row)
      ? putDecimal(target, size == 8 ? load<i64>(values) >> 63 : load<i64>(values, 8), load<u64>(values), scale, mark)
      : putMissing(target);
    endCell(row, target);
  }
}
