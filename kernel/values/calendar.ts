// The proleptic Gregorian calendar, on days since 1970. Years are counted from March, so that a leap day comes last.

const DAYS_PER_ERA = 146_097;
/** From 1 March of the year 0 to 1970. */
const EPOCH = 719_468;
/** Added to keep every dividend positive, so that divisions are of integers. It covers a million years. */
const ERAS_BEFORE = 2500;

/** The year, month and day in one integer, which `yearOf`, `monthOf` and `dayOf` take apart. */
export function civilDate(days: number): number {
  const count = (days + EPOCH + ERAS_BEFORE * DAYS_PER_ERA) | 0;
  const era = (count / DAYS_PER_ERA) | 0;
  const ofEra = count - era * DAYS_PER_ERA;
  const year = ((ofEra - ((ofEra / 1460) | 0) + ((ofEra / 36_524) | 0) - ((ofEra / 146_096) | 0)) / 365) | 0;
  const ofYear = ofEra - (365 * year + (year >> 2) - ((year / 100) | 0));
  const fromMarch = ((5 * ofYear + 2) / 153) | 0;
  const day = ofYear - (((153 * fromMarch + 2) / 5) | 0) + 1;
  const wraps = fromMarch < 10 ? 0 : 1;
  return ((year + 400 * (era - ERAS_BEFORE) + wraps) << 9) | ((fromMarch + 3 - 12 * wraps) << 5) | day;
}

export const yearOf = (date: number): number => date >> 9;
export const monthOf = (date: number): number => (date >> 5) & 15;
export const dayOf = (date: number): number => date & 31;

/** Month 13 is the January after. */
export function daysAt(year: number, month: number, day: number): number {
  const wraps = month < 3 ? 1 : 0;
  const years = (year - wraps + 400 * ERAS_BEFORE) | 0;
  const ofYear = (((153 * (month - 3 + 12 * wraps) + 2) / 5) | 0) + day - 1;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return 365 * years + leapDays + ofYear - EPOCH - ERAS_BEFORE * DAYS_PER_ERA;
}

export function daysInMonth(year: number, month: number): number {
  return daysAt(year, month + 1, 1) - daysAt(year, month, 1);
}

/** Monday is 0. */
export function dayOfWeek(days: number): number {
  return (days + 3 + ERAS_BEFORE * DAYS_PER_ERA) % 7;
}

/** 1 January is 1. */
export function dayOfYear(days: number): number {
  return days - daysAt(yearOf(civilDate(days)), 1, 1) + 1;
}

/** An ISO week belongs to the year of its Thursday. */
export function thursdayOf(days: number): number {
  return days - dayOfWeek(days) + 3;
}

export function isoWeek(days: number): number {
  return ((dayOfYear(thursdayOf(days)) + 6) / 7) | 0;
}
