// The proleptic Gregorian calendar, on days since 1970. Years are counted from March, so that a leap day comes last.

export const SECONDS_PER_DAY: i64 = 86_400;
/** An era is 400 years, after which dates and their weekdays repeat. */
const DAYS_PER_ERA: i64 = 146_097;
/** From 1 March of the year 0 to 1970. */
const EPOCH: i64 = 719_468;
/** Added to make the year of any 32-bit date positive. */
const ERAS_BEFORE = 15_000;
const MONTH_LENGTHS = memory.data<u8>([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);

// prettier-ignore
export const MONTH_NAMES: StaticArray<string> = [
  "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
];
export const DAY_NAMES: StaticArray<string> = [
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
  "Sunday",
];

export function floorDivide(dividend: i64, divisor: i64): i64 {
  const sign = dividend >> 63;
  return ((dividend ^ sign) / divisor) ^ sign;
}

function dayOfEra(days: i64): u32 {
  return <u32>(days - DAYS_PER_ERA * inline.always(floorDivide(days, DAYS_PER_ERA)));
}

/** The year, month and day in one integer, which `yearOf`, `monthOf` and `dayOf` take apart. */
export function civilDate(days: i64): i64 {
  const era = inline.always(floorDivide(days + EPOCH, DAYS_PER_ERA));
  const ofEra = <u32>(days + EPOCH - era * DAYS_PER_ERA);
  const years = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
  const ofYear = ofEra - (365 * years + years / 4 - years / 100);
  const fromMarch = (5 * ofYear + 2) / 153;
  const day = ofYear - (153 * fromMarch + 2) / 5 + 1;
  const wraps = <u32>(fromMarch >= 10);
  return ((400 * era + years + wraps) << 9) | (((fromMarch + 3 - 12 * wraps) << 5) | day);
}

export function yearOf(date: i64): i64 {
  return date >> 9;
}

export function monthOf(date: i64): i32 {
  return ((<i32>date) >> 5) & 15;
}

export function dayOf(date: i64): i32 {
  return (<i32>date) & 31;
}

/** Month 13 is the January after. */
export function daysSinceEpoch(year: i32, month: i32, day: i32): i32 {
  const wraps = <i32>(month < 3);
  const years = <u32>(year - wraps + 400 * ERAS_BEFORE);
  const ofYear = (153 * <u32>(month - 3 + 12 * wraps) + 2) / 5 + day - 1;
  return years * 365 + years / 4 - years / 100 + years / 400 + ofYear - <u32>(EPOCH + DAYS_PER_ERA * ERAS_BEFORE);
}

export function isDate(year: i32, month: i32, day: i32): bool {
  if (<u32>(month - 1) > 11) return false;
  if (<u32>(day - 1) < load<u8>(MONTH_LENGTHS + month)) return true;
  return month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/** Monday is 0. */
export function dayOfWeek(days: i64): i32 {
  return (dayOfEra(days) + 3) % 7;
}

/** 1 January is 1. */
export function dayOfYear(days: i64): i32 {
  const near = dayOfEra(days);
  return near - daysSinceEpoch(<i32>yearOf(civilDate(near)), 1, 1) + 1;
}

/** An ISO week belongs to the year of its Thursday. */
export function thursdayOf(days: i64): i64 {
  return days - dayOfWeek(days) + 3;
}

export function isoWeek(days: i64): i32 {
  return (dayOfYear(thursdayOf(days)) + 6) / 7;
}
