// Dates and timestamps in ISO 8601, and durations as pandas spells them. A column's fractions all have its unit's digits,
// since pandas takes the first value's spelling for all.
import { code, MINUS, PLUS, POINT, putByte, QUOTE, SPACE } from "../../../../compute/text/assembly/ascii";
import { putPadded, putSign, putUnsigned, splitDigits } from "../../../../compute/text/assembly/format-numbers";
import { endCell, firstCell, isPresent, putMissing, putWord, rowCount } from "./cells";

const SECONDS_PER_DAY: i64 = 86_400;
const DAYS_PER_ERA: i64 = 146_097;
/** From 1 March of the year 0 to 1970. */
const EPOCH: i64 = 719_468;

function floorDivide(dividend: i64, divisor: i64): i64 {
  const sign = dividend >> 63;
  return ((dividend ^ sign) / divisor) ^ sign;
}

function putQuote(target: usize, isJson: bool): usize {
  store<u8>(target, QUOTE);
  return target + <usize>isJson;
}

/** Counts in years that begin in March, so that a leap day is a year's last. */
function putDate(target: usize, days: i64): usize {
  const era = inline.always(floorDivide(days + EPOCH, DAYS_PER_ERA));
  const ofEra = <u32>(days + EPOCH - era * DAYS_PER_ERA);
  const years = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
  const ofYear = ofEra - (365 * years + years / 4 - years / 100);
  const fromMarch = (5 * ofYear + 2) / 153;
  const day = ofYear - (153 * fromMarch + 2) / 5 + 1;
  const wraps = <u32>(fromMarch >= 10);
  const year = 400 * era + years + wraps;

  const size = <u64>abs(year);
  target = putSign(target, year < 0);
  if (size >= 10_000) target = putUnsigned(target, size / 10_000);
  const digits = inline.always(splitDigits(<u32>(size % 10_000) * 10_000 + (fromMarch + 3 - 12 * wraps) * 100 + day));
  store<u64>(target, (digits & 0xffffffff) | (((digits >> 32) & 0xffff) << 40) | 0x2d30302d30303030);
  store<u16>(target, (<u32>(digits >> 48)) | 0x3030, 8);
  return target + 10;
}

function putClock(target: usize, seconds: u32): usize {
  const spread = (seconds / 3600) * 1_000_000 + ((seconds / 60) % 60) * 1000 + (seconds % 60);
  store<u64>(target, inline.always(splitDigits(spread)) | 0x30303a30303a3030);
  return target + 8;
}

function putFraction(target: usize, ticks: u32, ticksPerSecond: i32): usize {
  if (ticksPerSecond == 1) return target;
  target = putByte(target, POINT);
  if (ticksPerSecond <= 1_000_000) return inline.always(putPadded(target, ticks, ticksPerSecond == 1000 ? 3 : 6));
  return putPadded(putPadded(target, ticks / 10, 8), ticks % 10, 1);
}

export function spellDates(values: usize, isJson: bool): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    if (inline.always(isPresent(row))) {
      target = putQuote(inline.always(putDate(putQuote(target, isJson), load<i32>(values + (row << 2)))), isJson);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

/** @param offsets For a column with a zone, the seconds that each row's clock is ahead of UTC. Otherwise 0. */
export function spellTimestamps(values: usize, ticksPerSecond: i32, offsets: usize, isJson: bool): void {
  // In JSON, DuckDB knows a time without a zone only by a space.
  const divider = isJson && offsets != 0 ? code("T") : SPACE;
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    if (inline.always(isPresent(row))) {
      const ticks = load<i64>(values + (row << 3));
      const seconds = inline.always(floorDivide(ticks, ticksPerSecond));
      const offset = offsets == 0 ? 0 : load<i32>(offsets + (row << 2));
      const days = inline.always(floorDivide(seconds + offset, SECONDS_PER_DAY));
      target = putByte(inline.always(putDate(putQuote(target, isJson), days)), divider);
      target = inline.always(putClock(target, <u32>(seconds + offset - days * SECONDS_PER_DAY)));
      target = inline.always(putFraction(target, <u32>(ticks - seconds * ticksPerSecond), ticksPerSecond));
      // An offset is a clock without its seconds.
      if (offsets != 0) target = putClock(putByte(target, offset < 0 ? MINUS : PLUS), abs(offset)) - 3;
      target = putQuote(target, isJson);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

export function spellDurations(values: usize, ticksPerSecond: i32, isJson: bool): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    if (isPresent(row)) {
      const ticks = load<i64>(values + (row << 3));
      const seconds = floorDivide(ticks, ticksPerSecond);
      const days = floorDivide(seconds, SECONDS_PER_DAY);
      target = putWord(putUnsigned(putSign(putQuote(target, isJson), days < 0), abs(days)), " days ");
      if (days < 0) target = putByte(target, PLUS);
      target = putClock(target, <u32>(seconds - days * SECONDS_PER_DAY));
      target = putQuote(putFraction(target, <u32>(ticks - seconds * ticksPerSecond), ticksPerSecond), isJson);
    } else target = putMissing(target);
    endCell(row, target);
  }
}
