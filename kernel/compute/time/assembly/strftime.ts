// Writes times by a pattern of strftime's directives. Two more are our own: `%.` is the fraction of a second in as many
// threes of digits as it needs, and `%:` the offset with colons.
import { int32At, isMissing } from "../../runtime/assembly/layout";
import { byteAt, code, MINUS, putByte, putWord, SPACE } from "../../text/assembly/ascii";
import { copy, offsetAt, setOffset } from "../../text/assembly/bytes";
import { powerOfTen } from "../../text/assembly/digits";
import { putPadded, putSign, putUnsigned } from "../../text/assembly/format-numbers";
import {
  civilDate,
  DAY_NAMES,
  dayOf,
  dayOfWeek,
  dayOfYear,
  floorDivide,
  isoWeek,
  MONTH_NAMES,
  monthOf,
  SECONDS_PER_DAY,
  thursdayOf,
  yearOf,
} from "./calendar";
import { putFraction, putOffset } from "./iso";

// One row's wall time.
let days: i64 = 0;
let date: i64 = 0;
let ofDay: u32 = 0;
let nanosecond: u32 = 0;
let offset = 0;
/** Whether the directive's number has leading zeros. */
let isPadded = true;

function putNumber(target: usize, value: i64, width: i32): usize {
  target = putSign(target, value < 0);
  const size = <u64>abs(value);
  return isPadded && size < powerOfTen(width)
    ? inline.always(putPadded(target, <u32>size, width))
    : putUnsigned(target, size);
}

function weeksFrom(firstDay: i32): i32 {
  return (dayOfYear(days) + 6 - dayOfWeek(days - firstDay)) / 7;
}

function putShortestFraction(target: usize): usize {
  let ticksPerSecond = 1_000_000_000;
  let ticks = nanosecond;
  for (; ticksPerSecond > 1 && ticks % 1000 == 0; ticks /= 1000) ticksPerSecond /= 1000;
  return putFraction(target, ticks, ticksPerSecond);
}

function putOffsetWithoutColons(target: usize): usize {
  for (let at = target, end = putOffset(target, offset); at < end; at++) {
    if (byteAt(at) != code(":")) target = putByte(target, byteAt(at));
  }
  return target;
}

function putDirective(target: usize, letter: u32): usize {
  const hour = ofDay / 3600;
  if (letter == code("Y")) return putNumber(target, yearOf(date), 4);
  if (letter == code("m")) return putNumber(target, monthOf(date), 2);
  if (letter == code("d")) return putNumber(target, dayOf(date), 2);
  if (letter == code("H")) return putNumber(target, hour, 2);
  if (letter == code("M")) return putNumber(target, (ofDay / 60) % 60, 2);
  if (letter == code("S")) return putNumber(target, ofDay % 60, 2);
  if (letter == code(".")) return putShortestFraction(target);
  if (letter == code(":")) return putOffset(target, offset);
  if (letter == code("b")) return putWord(target, unchecked(MONTH_NAMES[monthOf(date) - 1]), 3);
  if (letter == code("B")) return putWord(target, unchecked(MONTH_NAMES[monthOf(date) - 1]));
  if (letter == code("a")) return putWord(target, unchecked(DAY_NAMES[dayOfWeek(days)]), 3);
  if (letter == code("A")) return putWord(target, unchecked(DAY_NAMES[dayOfWeek(days)]));
  if (letter == code("y")) return putNumber(target, abs(yearOf(date)) % 100, 2);
  if (letter == code("e")) return putNumber(dayOf(date) < 10 ? putByte(target, SPACE) : target, dayOf(date), 1);
  if (letter == code("j")) return putNumber(target, dayOfYear(days), 3);
  if (letter == code("I")) return putNumber(target, ((hour + 11) % 12) + 1, 2);
  if (letter == code("p")) return putWord(target, hour < 12 ? "AM" : "PM");
  if (letter == code("f")) return putNumber(target, nanosecond / 1000, 6);
  if (letter == code("z")) return putOffsetWithoutColons(target);
  if (letter == code("u")) return putNumber(target, dayOfWeek(days) + 1, 1);
  if (letter == code("w")) return putNumber(target, dayOfWeek(days + 1), 1);
  if (letter == code("U")) return putNumber(target, weeksFrom(6), 2);
  if (letter == code("W")) return putNumber(target, weeksFrom(0), 2);
  if (letter == code("G")) return putNumber(target, yearOf(civilDate(thursdayOf(days))), 4);
  if (letter == code("V")) return putNumber(target, isoWeek(days), 2);
  return putByte(target, letter);
}

/**
 * Takes the wall time's float64 seconds, and its int32 nanoseconds and offset.
 * @param pattern Ends in a zero.
 * @param nameOffsets With `names`, each row's text for `%Z`.
 */
export function formatTimeColumn(
  seconds: usize,
  nanoseconds: usize,
  offsets: usize,
  validity: usize,
  rows: i32,
  ends: usize,
  out: usize,
  pattern: usize,
  nameOffsets: usize,
  names: usize,
): void {
  for (let row = 0, target = out; row < rows; setOffset(ends, ++row, target - out)) {
    if (isMissing(validity, row)) continue;
    const second = <i64>load<f64>(seconds + (row << 3));
    days = inline.always(floorDivide(second, SECONDS_PER_DAY));
    date = civilDate(days);
    ofDay = <u32>(second - days * SECONDS_PER_DAY);
    nanosecond = int32At(nanoseconds, row);
    offset = int32At(offsets, row);
    for (let at = pattern; byteAt(at) != 0; at++) {
      if (byteAt(at) != code("%")) {
        target = putByte(target, byteAt(at));
        continue;
      }
      isPadded = byteAt(++at) != MINUS;
      if (!isPadded) at++;
      if (byteAt(at) != code("Z")) target = inline.always(putDirective(target, byteAt(at)));
      else target = copy(names + offsetAt(nameOffsets, row), names + offsetAt(nameOffsets, row + 1), target);
    }
  }
}
