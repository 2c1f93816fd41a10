// Periods of several months that are counted from some time's month, as `resample` wants them.
import { INT32 } from "../../../values/types.ts";
import { type Bound, castTo } from "../bound.ts";
import { byKernel, onTiles } from "../build.ts";
import { datesOf } from "./rules.ts";
import { DATE, ticksIn } from "./ticks.ts";

/** The start of each time's period, of which one starts in the month of `origin`. Neither has a zone that matters. */
export function floorMonths([time, origin]: readonly Bound[], months: number): Bound {
  const [month, first] = [time, origin].map((arg) => byKernel("dateField", INT32, [datesOf(arg)], ["monthsSince1970"]));
  const start = onTiles("sub", month, onTiles("mod", onTiles("sub", month, first), months));
  return castTo(time.type, ticksIn(byKernel("dateField", DATE, [start], ["firstOfMonth"]), time.type));
}
