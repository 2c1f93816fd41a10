// Dates and timestamps, by a pattern in the style of strftime.
import { byteAt, code, isDigit, MINUS, PLUS, POINT, SPACE, spells, ZERO } from "./bytes";
import { rowCount, unwrap, valueEnd, values, valueStart } from "./fields";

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
const MONTH_LENGTHS = memory.data<u8>([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
const BILLION: i64 = 1_000_000_000;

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
    if (spells(at, name, 3)) {
      const length: i32 = spells(at, name, name.length) ? name.length : 3;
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
  const isAfternoon = spells(at, "pm", 2);
  if (!(isAfternoon || spells(at, "am", 2)) || hour < 1 || hour > 12) hasFailed = true;
  hour = (hour % 12) + (isAfternoon ? 12 : 0);
  at += 2;
}

/** Reads the time that may follow a date, at once when it has all its digits. */
function readClock(): void {
  if (!accept(SPACE) && !accept(code("T"))) return;
  const clock = load<u64>(at) ^ 0x30303a30303a3030;
  if (at + 8 <= valueEnd && (((clock + 0x76767f76767f7676) | clock) & 0x8080808080808080) == 0) {
    const pairs = clock * 10 + (clock >> 8);
    hour = <i32>(pairs & 255);
    minute = <i32>((pairs >> 24) & 255);
    second = <i32>((pairs >> 48) & 255);
    at += 8;
  } else {
    hour = readNumber(1, 2);
    expect(code(":"));
    minute = readNumber(2, 2);
    if (!accept(code(":"))) return readOptionalHalfOfDay();
    second = readNumber(2, 2);
  }
  if (accept(POINT)) readFraction();
  readOptionalHalfOfDay();
}

function readOptionalHalfOfDay(): void {
  if (at + 3 == valueEnd && (byteAt(at + 2) | 32) == code("m") && accept(SPACE)) readHalfOfDay();
}

function readZone(): void {
  accept(SPACE);
  if (accept(code("Z"))) return;
  if (spells(at, "utc", 3)) {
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

/** Reads `%Y-%m-%d`, at once when it has all its digits. */
function readIsoDate(): void {
  const head = load<u64>(at) ^ 0x2d30302d30303030;
  const tail = (<u64>load<u16>(at, 8)) ^ 0x3030;
  const faults = (head + 0x7f76767f76767676) | head | (tail + 0x7676) | tail;
  if (at + 10 <= valueEnd && (faults & 0x8080808080808080) == 0) {
    const pairs = head * 10 + (head >> 8);
    year = <i32>(pairs & 255) * 100 + <i32>((pairs >> 16) & 255);
    month = <i32>((pairs >> 40) & 255);
    day = <i32>((tail & 255) * 10 + (tail >> 8));
    at += 10;
    return;
  }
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
  if (hasFailed || at != valueEnd || year < 1 || <u32>(month - 1) > 11) return false;
  const hasLeapDay = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return <u32>(day - 1) < byteAt(MONTH_LENGTHS + month) + <u32>hasLeapDay && hour < 24 && minute < 60 && second < 60;
}

/** Counts in years that begin in March, so that a leap day is a year's last. */
function daysSinceEpoch(): i32 {
  const years = <u32>(year - <i32>(month < 3));
  const months = <u32>(month + 9) % 12;
  return years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719469;
}

/**
 * @param pattern Ends in a zero. `%@` stands for a time of day, if there is one.
 * @param ticksPerSecond For timestamps: a million or a billion. For dates: 0.
 */
export function parseTimes(pattern: usize, ticksPerSecond: i32): i32 {
  for (let row = 0; row < rowCount; row++) {
    let ticks: i64 = 0;
    if (unwrap(row)) {
      if (!inline.always(matches(pattern))) return row;
      ticks = inline.always(daysSinceEpoch());
      const seconds = ticks * 86400 + hour * 3600 + (minute - zoneMinutes) * 60 + second;
      if (ticksPerSecond == BILLION) {
        if (abs(seconds) >= i64.MAX_VALUE / BILLION) return row;
        ticks = seconds * BILLION + nanosecond;
      } else if (ticksPerSecond != 0) {
        if (nanosecond % 1000 != 0) return row;
        ticks = seconds * ticksPerSecond + nanosecond / 1000;
      }
    }
    if (ticksPerSecond == 0) store<i32>(values + (row << 2), <i32>ticks);
    else store<i64>(values + (row << 3), ticks);
  }
  return rowCount;
}
