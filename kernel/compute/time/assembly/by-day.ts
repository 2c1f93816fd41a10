// Functions of a time's day. Real columns have few distinct days, so each is worked out once, and kept in the entry of a
// cache that the day's low bits pick. An entry is int32 values, of which the first is the day.
import { int32At, isMissing } from "../../runtime/assembly/layout";
import {
  civilDate,
  dayOf,
  dayOfWeek,
  dayOfYear,
  daysSinceEpoch,
  floorDivide,
  isoWeek,
  monthOf,
  SECONDS_PER_DAY,
  yearOf,
} from "./calendar";

/** In the order of `DATE_FIELDS`. */
enum Field {
  Year,
  Quarter,
  Month,
  Day,
  DaysInMonth,
  Week,
  DayOfWeek,
  DayOfYear,
  MonthsSince1970,
  MonthStart,
  FirstOfMonth,
}

function firstOfMonth(months: i64): i32 {
  const years = floorDivide(months, 12);
  return daysSinceEpoch(1970 + <i32>years, <i32>(months - 12 * years) + 1, 1);
}

function fieldOf(days: i32, field: Field, period: i32): i32 {
  const date = civilDate(days);
  const year = <i32>yearOf(date);
  const month = monthOf(date);
  const months = 12 * (year - 1970) + month - 1;
  if (field == Field.Year) return year;
  if (field == Field.Quarter) return (month + 2) / 3;
  if (field == Field.Month) return month;
  if (field == Field.Day) return dayOf(date);
  if (field == Field.DaysInMonth) return firstOfMonth(months + 1) - firstOfMonth(months);
  if (field == Field.Week) return isoWeek(days);
  if (field == Field.DayOfWeek) return dayOfWeek(days);
  if (field == Field.DayOfYear) return dayOfYear(days);
  if (field == Field.MonthsSince1970) return months;
  return firstOfMonth(field == Field.MonthStart ? floorDivide(months, period) * period : days);
}

/** An entry is the day and its field. */
export function dateFields(
  days: usize,
  rows: i32,
  out: usize,
  cache: usize,
  mask: i32,
  field: Field,
  period: i32,
): void {
  for (let row = 0; row < rows; row++) {
    const day = int32At(days, row);
    const entry = cache + ((day & mask) << 3);
    if (load<i32>(entry) != day) {
      store<i32>(entry, day);
      store<i32>(entry, fieldOf(day, field, period), 4);
    }
    store<i32>(out + (row << 2), load<i32>(entry, 4));
  }
}

/**
 * Looks up times from `row` on, and returns the first row whose day is not in the cache, with that day as its result, or
 * else `rows`. An entry is the day, its first offset, the second of the day at which that changes, and the offset after.
 * @param ticksPerSecond That of int64 times, or 0 for float64 seconds.
 */
export function zoneOffsets(
  times: usize,
  ticksPerSecond: f64,
  validity: usize,
  row: i32,
  rows: i32,
  out: usize,
  cache: usize,
  mask: i32,
): i32 {
  for (; row < rows; row++) {
    let offset = 0;
    if (!inline.always(isMissing(validity, row))) {
      const at = times + (row << 3);
      const second = ticksPerSecond == 0 ? load<f64>(at) : <f64>load<i64>(at) / ticksPerSecond;
      const day = floor(second / <f64>SECONDS_PER_DAY);
      const key = <i32>(<i64>day);
      const entry = cache + ((key & mask) << 4);
      if (load<i32>(entry) != key) {
        store<i32>(out + (row << 2), key);
        break;
      }
      const isBefore = second - day * <f64>SECONDS_PER_DAY < <f64>load<i32>(entry, 8);
      offset = select(load<i32>(entry, 4), load<i32>(entry, 12), isBefore);
    }
    store<i32>(out + (row << 2), offset);
  }
  return row;
}
