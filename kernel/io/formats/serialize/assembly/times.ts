// Dates and timestamps in ISO 8601, and durations as pandas writes them. A column's fractions all have its unit's digits,
// since pandas takes the first value's format for all.
import { code, PLUS, putByte, putWord, QUOTE, SPACE } from "../../../../compute/text/assembly/ascii";
import { putSign, putUnsigned } from "../../../../compute/text/assembly/format-numbers";
import { floorDivide, SECONDS_PER_DAY } from "../../../../compute/time/assembly/calendar";
import { putClock, putDate, putFraction, putOffset } from "../../../../compute/time/assembly/iso";
import { endCell, firstCell, isPresent, putMissing, rowCount } from "./cells";

function putQuote(target: usize, isJson: bool): usize {
  store<u8>(target, QUOTE);
  return target + <usize>isJson;
}

export function formatDates(values: usize, isJson: bool): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    if (inline.always(isPresent(row))) {
      target = putQuote(inline.always(putDate(putQuote(target, isJson), load<i32>(values + (row << 2)))), isJson);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

/** @param offsets For a column with a zone, the seconds that each row's clock is ahead of UTC. Otherwise 0. */
export function formatTimestamps(values: usize, ticksPerSecond: i32, offsets: usize, isJson: bool): void {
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
      if (offsets != 0) target = putOffset(target, offset);
      target = putQuote(target, isJson);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

export function formatDurations(values: usize, ticksPerSecond: i32, isJson: bool): void {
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
