// The bins of `resample`: which one a time falls in, as pandas chooses them.
import { DaskError } from "../../base/errors.ts";
import { NS_PER_DAY, NS_PER_SECOND, parseDuration } from "../../values/time.ts";
import { type DataType, typeName } from "../../values/types.ts";
import { call, type Formula, literal } from "../formula/formula.ts";
import { localZone } from "../formula/time/ticks.ts";

const HOUR = 3600n * NS_PER_SECOND;

export interface Bins {
  /** From the earliest time to the label that bins are counted from. Absent if they need none. */
  readonly origin?: (earliest: Formula) => Formula;
  /** @param origin Any label. */
  labelOf(time: Formula, origin: Formula): Formula;
  /** Steps of this many nanoseconds from a label miss no bin. */
  readonly stride: bigint;
}

const floor = (time: Formula, step: string): Formula => call("dt.floor", [time], step);

export function binsOf(rule: string, type: DataType): Bins {
  if (!["timestamp", "date", "null", "unknown"].includes(type.kind)) {
    throw new DaskError(`resample needs dates or timestamps, not ${typeName(type)}. Use setIndex, or { on }.`);
  }
  const zone = localZone(type);
  const step = parseDuration(rule);
  const shortest = step ?? 28n * NS_PER_DAY;
  // A change of the clocks shortens a bin by up to a day, and by a multiple of a quarter of an hour.
  const stride = !zone
    ? shortest
    : shortest >= NS_PER_DAY
      ? shortest / 2n
      : shortest > HOUR / 4n
        ? HOUR / 4n
        : shortest;
  if (step === undefined || step <= 0n || step === NS_PER_DAY || (zone ? HOUR : NS_PER_DAY) % step === 0n) {
    return { stride, labelOf: (time) => floor(time, rule) };
  }
  const fromOrigin = (time: Formula, origin: Formula, way: "dt.floor" | "dt.ceil"): Formula =>
    call("add", [origin, call(way, [call("sub", [time, origin])], `${step}ns`)]);
  const midnight = (time: Formula): Formula => floor(time, "1d");
  if (step % NS_PER_DAY !== 0n) {
    return { stride: step, origin: midnight, labelOf: (time, origin) => fromOrigin(time, origin, "dt.floor") };
  }

  // Days are counted on the zone's calendar.
  const wall = (time: Formula): Formula => (zone ? call("dt.tzLocalize", [time], { zone: null }) : time);
  const zoned = (time: Formula): Formula =>
    zone ? call("dt.tzLocalize", [time], { zone, ambiguous: "earliest", nonexistent: "shiftForward" }) : time;
  const isWeekly = /w/i.test(rule);
  const sunday = (time: Formula): Formula => zoned(call("add", [floor(wall(time), "1w"), literal("6d")]));
  return {
    stride,
    origin: isWeekly ? sunday : midnight,
    labelOf: (time, origin) =>
      zoned(fromOrigin(midnight(wall(time)), midnight(wall(origin)), isWeekly ? "dt.ceil" : "dt.floor")),
  };
}
