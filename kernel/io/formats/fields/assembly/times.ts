// Dates and timestamps, by a pattern in the style of strftime.
import {
  byteAt,
  code,
  isDigit,
  MINUS,
  PLUS,
  POINT,
  SPACE,
  hasWord,
  ZERO,
} from "../../../../compute/text/assembly/ascii";
import { daysSinceEpoch, isDate, secondsOfDay, storeTime } from "./calendar";
import { rowCount, unwrap, valueEnd, valueStart } from "./fields";
import { parseIsoTimes } from "./iso-times";

const MONTHS: StaticArray<string> = [
  "january",
  "february",
  "march",
  "april",
  "may",
  "june",
  "july",
  "august",
  "september",
  "october",
  "november",
  "december",
];

let at: usize = 0;
/** Set by the first part that does not match. */
let hasFailed = false;
let year = 0;
let month = 0;
let day = 0;
let hour = 0;
let minute = 0;
let second = 0;
let nanosecond = 0;
let zoneMinutes = 0;

function accept(byte: u32): bool {
  const isThere = at < valueEnd && byteAt(at) == byte;
  at += <usize>isThere;
  return isThere;
}

function expect(byte: u32): void {
  if (!inline.always(accept(byte))) hasFailed = true;
}

function readNumber(fewest: usize, most: usize): i32 {
  const end = min(valueEnd, at + most);
  let next = at;
  let value = 0;
  for (; next < end && isDigit(byteAt(next)); next++) value = value * 10 + <i32>(byteAt(next) - ZERO);
  if (next - at < fewest) hasFailed = true;
  at = next;
  return value;
}

function readMonthName(): i32 {
  for (let index = 0; index < 12; index++) {
    const name = unchecked(MONTHS[index]);
    if (hasWord(at, name, 3)) {
      const length: i32 = hasWord(at, name, name.length) ? name.length : 3;
      at += length;
      return index + 1;
    }
  }
  return 0;
}

function readFraction(): void {
  const start = at;
  nanosecond = readNumber(1, 9);
  for (let count = at - start; count < 9; count++) nanosecond *= 10;
}

function readHalfOfDay(): void {
  const isAfternoon = hasWord(at, "pm", 2);
  if (!(isAfternoon || hasWord(at, "am", 2)) || hour < 1 || hour > 12) hasFailed = true;
  hour = (hour % 12) + (isAfternoon ? 12 : 0);
  at += 2;
}

/** Reads the time that may follow a date. */
function readClock(): void {
  if (!accept(SPACE) && !accept(code("T"))) return;
  hour = inline.always(readNumber(1, 2));
  expect(code(":"));
  minute = inline.always(readNumber(2, 2));
  if (!accept(code(":"))) return readOptionalHalfOfDay();
  second = inline.always(readNumber(2, 2));
  if (accept(POINT)) readFraction();
  readOptionalHalfOfDay();
}

function readOptionalHalfOfDay(): void {
  if (at + 3 == valueEnd && (byteAt(at + 2) | 32) == code("m") && accept(SPACE)) readHalfOfDay();
}

function readZone(): void {
  accept(SPACE);
  if (accept(code("Z"))) return;
  if (hasWord(at, "utc", 3)) {
    at += 3;
    return;
  }
  const isWest = accept(MINUS);
  if (!isWest) expect(PLUS);
  const hours = readNumber(2, 2);
  const minutes = readNumber(accept(code(":")) || (isDigit(byteAt(at)) && at < valueEnd) ? 2 : 0, 2);
  if (hours > 23 || minutes > 59) hasFailed = true;
  zoneMinutes = (isWest ? -1 : 1) * (hours * 60 + minutes);
}

function readIsoDate(): void {
  year = readNumber(4, 4);
  expect(MINUS);
  month = readNumber(1, 2);
  expect(MINUS);
  day = readNumber(1, 2);
}

/** @param fewest The digits that a part of one or two must have. */
function readPart(letter: u32, fewest: usize): void {
  if (letter == code("F")) readIsoDate();
  else if (letter == code("@")) readClock();
  else if (letter == code("Y")) year = readNumber(4, 4);
  else if (letter == code("m")) month = readNumber(fewest, 2);
  else if (letter == code("d")) day = readNumber(fewest, 2);
  else if (letter == code("H") || letter == code("I")) hour = readNumber(fewest, 2);
  else if (letter == code("M")) minute = readNumber(fewest, 2);
  else if (letter == code("S")) second = readNumber(fewest, 2);
  else if (letter == code("y")) year = 1969 + ((readNumber(2, 2) + 31) % 100);
  else if (letter == code("b") || letter == code("B")) month = readMonthName();
  else if (letter == code("f")) readFraction();
  else if (letter == code("p")) readHalfOfDay();
  else if (letter == code("z")) readZone();
  else expect(letter);
}

function matches(pattern: usize): bool {
  at = valueStart;
  hasFailed = false;
  year = 1900;
  month = day = 1;
  hour = minute = second = nanosecond = zoneMinutes = 0;
  const percent = code("%");
  // Numbers with nothing between them can be told apart only by their lengths.
  let followsPart = false;
  for (; byteAt(pattern) != 0 && !hasFailed; pattern++) {
    const isPart = byteAt(pattern) == percent;
    if (isPart) pattern++;
    if (isPart) inline.always(readPart(byteAt(pattern), followsPart ? 2 : 1));
    else expect(byteAt(pattern));
    followsPart = isPart;
  }
  return !hasFailed && at == valueEnd && inline.always(isDate(year, month, day));
}

function parseWithCare(row: i32, pattern: usize, ticksPerSecond: i32): bool {
  if (!unwrap(row)) return storeTime(row, 0, 0, 0, ticksPerSecond);
  if (!inline.always(matches(pattern))) return false;
  const days = inline.always(daysSinceEpoch(year, month, day));
  const seconds = inline.always(secondsOfDay(hour, minute, second));
  return seconds >= 0 && inline.always(storeTime(row, days, seconds - 60 * zoneMinutes, nanosecond, ticksPerSecond));
}

/**
 * @param pattern Ends in a zero. `%@` stands for a time of day, if there is one.
 * @param ticksPerSecond For timestamps: a million or a billion. For dates: 0.
 */
export function parseTimes(pattern: usize, ticksPerSecond: i32): i32 {
  // The user's own patterns have no %F.
  const isIso = byteAt(pattern) == code("%") && byteAt(pattern + 1) == code("F");
  const hasClock = isIso && byteAt(pattern + 2) != 0;
  const hasZone = hasClock && byteAt(pattern + 4) != 0;
  for (let row = 0; row < rowCount; row++) {
    if (isIso) row = parseIsoTimes(row, hasClock, hasZone, ticksPerSecond);
    if (row < rowCount && !inline.always(parseWithCare(row, pattern, ticksPerSecond))) return row;
  }
  return rowCount;
}
