// Calendars and time zones, as loops over whole days or seconds.
import { DaskError } from "../../../base/errors.ts";
import { displayColumn } from "../../../compute/convert/display.ts";
import { take } from "../../../compute/select/take.ts";
import { isValid, validityFrom } from "../../../compute/select/validity.ts";
import {
  civilDate,
  dayOf,
  dayOfWeek,
  dayOfYear,
  daysAt,
  daysInMonth,
  isoWeek,
  monthOf,
  yearOf,
} from "../../../values/calendar.ts";
import type { Column } from "../../../values/column.ts";
import { nanosPerTick, NS_PER_SECOND, SECONDS_PER_DAY } from "../../../values/time.ts";
import { UNSTEADY, zoneNamed } from "../../../values/zones.ts";
import type { Kernel, KernelSetting } from "../kernel.ts";

const AMBIGUOUS = ["raise", "earliest", "latest", "NaT"] as const;
const NONEXISTENT = ["raise", "shiftForward", "shiftBackward", "NaT"] as const;

export interface Localizing {
  readonly zone: string;
  /** What becomes of a time that occurs twice, when clocks go back. */
  readonly ambiguous: (typeof AMBIGUOUS)[number];
  /** What becomes of a time that clocks jump over. */
  readonly nonexistent: (typeof NONEXISTENT)[number];
}

function monthsSince1970(days: number): number {
  const date = civilDate(days);
  return 12 * (yearOf(date) - 1970) + monthOf(date) - 1;
}

function firstOfMonth(months: number): number {
  const years = Math.floor(months / 12);
  return daysAt(1970 + years, months - 12 * years + 1, 1);
}

const OF_DAYS = {
  year: (days: number) => yearOf(civilDate(days)),
  quarter: (days: number) => Math.ceil(monthOf(civilDate(days)) / 3),
  month: (days: number) => monthOf(civilDate(days)),
  day: (days: number) => dayOf(civilDate(days)),
  daysInMonth: (days: number) => daysInMonth(yearOf(civilDate(days)), monthOf(civilDate(days))),
  week: isoWeek,
  dayOfWeek,
  dayOfYear,
  monthsSince1970,
};

export type DateField = keyof typeof OF_DAYS;

/** Real columns have few distinct days, so each result is kept in a place that the day's low bits pick. */
const REMEMBERED_DAYS = 1 << 14;

function byDay({ type, allocate }: KernelSetting, compute: (days: number) => number): Kernel {
  const known = new Int32Array(REMEMBERED_DAYS);
  const results = new Int32Array(REMEMBERED_DAYS);
  // Day 0 can only be in the first place, so the zeros in the others match no day.
  results[0] = compute(0);
  return ([column]) => {
    const { length, validity } = column;
    const [days, values] = [column.values as Int32Array, allocate("int32", length) as Int32Array];
    for (let row = 0; row < length; row++) {
      const place = days[row] & (REMEMBERED_DAYS - 1);
      if (known[place] !== days[row]) results[place] = compute((known[place] = days[row]));
      values[row] = results[place];
    }
    return { type, length, validity, values };
  };
}

export const TIME_KERNELS = {
  dateField: (setting: KernelSetting<DateField>): Kernel => byDay(setting, OF_DAYS[setting.option]),

  /** The first day of each run of so many months, counted from 1970. */
  monthStart: (setting: KernelSetting<number>): Kernel =>
    byDay(setting, (days) => firstOfMonth(Math.floor(monthsSince1970(days) / setting.option) * setting.option)),

  firstOfMonth: (setting: KernelSetting): Kernel => byDay(setting, firstOfMonth),

  zoneOffset({ type, option, allocate }: KernelSetting<string>): Kernel {
    const zone = zoneNamed(option);
    return ([column]) => {
      const { length, validity } = column;
      const [seconds, values] = [column.values as Float64Array, allocate("int32", length) as Int32Array];
      for (let row = 0; row < length; row++) values[row] = isValid(column, row) ? zone.offsetAt(seconds[row]) : 0;
      return { type, length, validity, values };
    };
  },

  /** From wall times, and their whole seconds, to the ticks that they are ahead of their instants. */
  ticksAhead({ type, option, allocate }: KernelSetting<Localizing>): Kernel {
    const { ambiguous, nonexistent } = option;
    const zone = zoneNamed(option.zone);
    return ([walls, { values: seconds }]) => {
      const perSecond = NS_PER_SECOND / nanosPerTick(walls.type);
      const scale = Number(perSecond);
      const values = allocate("float64", walls.length) as Float64Array;
      const present = (allocate("uint8", walls.length) as Uint8Array).fill(0);
      for (let row = 0; row < walls.length; row++) {
        if (!isValid(walls, row)) continue;
        const wall = seconds[row] as number;
        const steady = zone.steadyOffset(Math.floor(wall / SECONDS_PER_DAY) | 0);
        if (steady !== UNSTEADY) {
          present[row] = 1;
          values[row] = scale * steady;
          continue;
        }
        const [earliest, latest] = [zone.earliestOffset(wall), zone.latestOffset(wall)];
        const policy = earliest === undefined ? nonexistent : earliest === latest ? "earliest" : ambiguous;
        if (policy === "raise") throw localizingError(walls, row, zone.name, earliest === undefined);
        if (policy === "NaT") continue;
        present[row] = 1;
        if (earliest !== undefined) values[row] = scale * (policy === "latest" ? (latest as number) : earliest);
        else
          values[row] =
            Number((walls.values[row] as bigint) - BigInt(zone.jumpOver(wall)) * perSecond) +
            Number(policy === "shiftBackward");
      }
      return { type, length: walls.length, validity: validityFrom(present, allocate), values };
    };
  },
};

function localizingError(walls: Column, row: number, zone: string, isSkipped: boolean): DaskError {
  const [time] = displayColumn(take(walls, Int32Array.of(row)));
  const [problem, option, choices] = isSkipped
    ? ["never occurs", "nonexistent", NONEXISTENT]
    : ["occurs twice", "ambiguous", AMBIGUOUS];
  return new DaskError(
    `${time} ${problem} in ${zone}. Set tzLocalize's ${option} option to one of ${choices.slice(1).join(", ")}.`,
  );
}
