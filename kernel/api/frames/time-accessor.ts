import { refuseOptions } from "../../base/errors.ts";
import type { Localizing } from "../../compute/time/zone-offsets.ts";
import { defineMethods } from "../methods.ts";
import { Accessor } from "./accessor.ts";

const FIELDS = [
  "year",
  "quarter",
  "month",
  "week",
  "day",
  "dayOfWeek",
  "dayOfYear",
  "daysInMonth",
  "hour",
  "minute",
  "second",
  "microsecond",
  "nanosecond",
  "date",
  "days",
  "seconds",
  "totalSeconds",
] as const;

/** Monday is `dayOfWeek` 0, and `week` is ISO's. `days`, `seconds` and `totalSeconds` are of durations. */
export interface TimeAccessor<Self> extends Record<(typeof FIELDS)[number], () => Self> {}

/** The methods of dates, timestamps and durations. They go by the clocks of the column's zone. */
export class TimeAccessor<Self> extends Accessor<Self> {
  static {
    for (const name of FIELDS) {
      defineMethods<TimeAccessor<unknown>>(this, {
        [name]() {
          return this.apply(`dt.${name}`);
        },
      });
    }
  }

  /** Takes a frequency such as "15min", "1d", "1w" (from Monday), "1mo", "1q" or "1y". */
  floor(frequency: string): Self {
    return this.apply("dt.floor", frequency);
  }

  ceil(frequency: string): Self {
    return this.apply("dt.ceil", frequency);
  }

  round(frequency: string): Self {
    return this.apply("dt.round", frequency);
  }

  strftime(format: string): Self {
    return this.apply("dt.strftime", format);
  }

  /** Says which zone's clocks the times were read from. With `null`, it keeps the clocks' reading and drops the zone. */
  tzLocalize(zone: string | null, options: Partial<Omit<Localizing, "zone">> = {}): Self {
    if (zone === null) refuseOptions("tzLocalize", options, ["ambiguous", "nonexistent"], "a zone");
    const { ambiguous = "raise", nonexistent = "raise" } = options;
    return this.apply("dt.tzLocalize", { zone, ambiguous, nonexistent });
  }

  /** The same instants in another zone. With `null`, they are in UTC, without a zone. */
  tzConvert(zone: string | null): Self {
    return this.apply("dt.tzConvert", zone);
  }
}
