// The bins of `resample`: which one a time falls in, as pandas chooses them.
import { DaskError } from "../../../base/errors.ts";
import { NS_PER_DAY, NS_PER_SECOND, parseDuration, parseMonths } from "../../../values/time.ts";
import { type DataType, typeName } from "../../../values/types.ts";
import { zoneNamed } from "../../../values/zones.ts";
import { call, type Expression, literal } from "../../expr/expression.ts";
import { localZone } from "../../expr/time/ticks.ts";

const HOUR = 3600n * NS_PER_SECOND;
const WEEK = 7n * NS_PER_DAY;
/** In seconds. */
const HALF_YEAR = 15_778_800;

/** One whose clocks differ from UTC's, or none. */
type Zone = string | undefined;

export interface Bins {
  /** From the earliest time to the label that bins are counted from. Absent if they need none. */
  readonly origin?: (earliest: Expression) => Expression;
  /** @param origin Any label. */
  labelOf(time: Expression, origin: Expression): Expression;
  /** Steps of this many nanoseconds from a label miss no bin. */
  readonly stride: bigint;
}

const floor = (time: Expression, step: string): Expression => call("dt.floor", [time], step);
const midnight = (time: Expression): Expression => floor(time, "1d");

export function binsOf(rule: string, type: DataType): Bins {
  if (!["timestamp", "date", "null", "unknown"].includes(type.kind)) {
    throw new DaskError(`resample needs dates or timestamps, not ${typeName(type)}. Use setIndex, or { on }.`);
  }
  const zone = localZone(type);
  const step = parseDuration(rule);
  if (step === undefined || step <= 0n) return monthBins(rule, zone);
  // Only a rule that is written in days or weeks follows the calendar. "24h" is always as long.
  const isInDays = step % NS_PER_DAY === 0n && (!zone || !/[^\d. ]/.test(rule.replace(/days?|weeks?|[dw]/gi, "")));
  return isInDays ? dayBins(step, /w/i.test(rule) && step % WEEK === 0n, zone) : fixedBins(step, zone);
}

function wall(time: Expression, zone: Zone): Expression {
  return zone ? call("dt.tzLocalize", [time], { zone: null }) : time;
}

function zoned(time: Expression, zone: Zone): Expression {
  return zone ? call("dt.tzLocalize", [time], { zone, ambiguous: "earliest", nonexistent: "shiftForward" }) : time;
}

function fromOrigin(time: Expression, origin: Expression, way: "dt.floor" | "dt.ceil", step: bigint): Expression {
  return call("add", [origin, call(way, [call("sub", [time, origin])], `${step}ns`)]);
}

function fixedBins(step: bigint, zone: Zone): Bins {
  // Bins that start alike on every day are found without a pass for the earliest time.
  const startAlike = zone ? HOUR % step === 0n && clocksMoveBy(step, zone) : NS_PER_DAY % step === 0n;
  if (startAlike) return { stride: step, labelOf: (time) => floor(time, `${step}ns`) };
  return { stride: step, origin: midnight, labelOf: (time, origin) => fromOrigin(time, origin, "dt.floor", step) };
}

/** Whether the zone's clocks have moved only by multiples of `step` since 1970. Those of Lord Howe move by half an hour. */
function clocksMoveBy(step: bigint, name: string): boolean {
  const zone = zoneNamed(name);
  const seasons = Array.from({ length: 140 }, (_, at) => zone.offsetAt(at * HALF_YEAR));
  return seasons.every((offset) => (BigInt(offset - seasons[0]) * NS_PER_SECOND) % step === 0n);
}

function dayBins(step: bigint, isWeekly: boolean, zone: Zone): Bins {
  // A change of the clocks shortens a bin.
  const stride = zone ? step / 2n : step;
  if (step === NS_PER_DAY) return { stride, labelOf: midnight };
  const day = (time: Expression): Expression => midnight(wall(time, zone));
  const sunday = (time: Expression): Expression =>
    zoned(call("add", [floor(wall(time, zone), "1w"), literal("6d")]), zone);
  return {
    stride,
    origin: isWeekly ? sunday : midnight,
    labelOf: (time, origin) => zoned(fromOrigin(day(time), day(origin), isWeekly ? "dt.ceil" : "dt.floor", step), zone),
  };
}

/** Any other rule is refused by `dt.floor`. */
function monthBins(rule: string, zone: Zone): Bins {
  const { count = 1, months = 1 } = parseMonths(rule) ?? {};
  const stride = 27n * NS_PER_DAY;
  if (count === 1) return { stride, labelOf: (time) => floor(time, rule) };
  return {
    stride,
    origin: (earliest) => floor(earliest, `${months}mo`),
    labelOf: (time, origin) => zoned(call("floorMonths", [wall(time, zone), wall(origin, zone)], count * months), zone),
  };
}
