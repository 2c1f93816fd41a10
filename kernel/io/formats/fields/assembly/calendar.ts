// Turns the parts of a date or time into a column's value.
import { byteAt } from "../../../../compute/text/assembly/ascii";
import { values } from "./fields";

const MONTH_LENGTHS = memory.data<u8>([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
const BILLION: i64 = 1_000_000_000;

export function isDate(year: i32, month: i32, day: i32): bool {
  if (year < 1 || <u32>(month - 1) > 11) return false;
  if (<u32>(day - 1) < byteAt(MONTH_LENGTHS + month)) return true;
  return month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/** Counts in years that begin in March, so that a leap day is a year's last. */
export function daysSinceEpoch(year: i32, month: i32, day: i32): i32 {
  const isEarly = <i32>(month < 3);
  const years = <u32>(year - isEarly);
  const months = <u32>(month - 3 + 12 * isEarly);
  return years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719469;
}

/** Is -1 if there is no such time of day. */
export function secondsOfDay(hour: i32, minute: i32, second: i32): i32 {
  return hour < 24 && minute < 60 && second < 60 ? hour * 3600 + minute * 60 + second : -1;
}

/**
 * Returns whether the column's type holds the time.
 * @param ticksPerSecond For timestamps: a million or a billion. For dates: 0.
 */
export function storeTime(row: i32, days: i32, ofDay: i32, nanoseconds: u32, ticksPerSecond: i32): bool {
  if (ticksPerSecond == 0) {
    store<i32>(values + (row << 2), days);
    return true;
  }
  const seconds = <i64>days * 86400 + ofDay;
  const isFine = ticksPerSecond == BILLION;
  store<i64>(values + (row << 3), seconds * ticksPerSecond + (isFine ? nanoseconds : nanoseconds / 1000));
  return isFine ? abs(seconds) < i64.MAX_VALUE / BILLION : nanoseconds % 1000 == 0;
}
