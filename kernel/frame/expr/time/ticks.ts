// Dates, timestamps and durations as int64 counts of ticks, which tiles compute on.
import { DaskError, quote } from "../../../base/errors.ts";
import { nanosOfDuration } from "../../../compute/convert/from-values.ts";
import { TIME_UNITS } from "../../../values/arrow-types.ts";
import { nanosOfDate } from "../../../values/dates.ts";
import {
  floorDivide,
  nanosPerTick,
  NS_PER_DAY,
  NS_PER_SECOND,
  parseDuration,
  parseInstant,
} from "../../../values/time.ts";
import { type DataType, FLOAT64, INT32, INT64, isTimeType, type TimeUnit, typeName } from "../../../values/types.ts";
import { isUtc, zoneNamed } from "../../../values/zones.ts";
import { type Bound, castTo } from "../bound.ts";
import { bindLiteral, byKernel, onTiles } from "../build.ts";
import { checked } from "../checks.ts";
import { fromLiteral, type Literal } from "../expression.ts";
import { type ArithmeticOp, exactly, fitsIn, integerOperator } from "../integers.ts";

export const DATE: DataType = { kind: "date" };
export const SECONDS: DataType = { kind: "duration", unit: "s" };

export const isInstant = ({ type }: Bound): boolean => type.kind === "date" || type.kind === "timestamp";
export const isTime = (arg: Bound): boolean => isTimeType(arg.type);

export function zoneOf(type: DataType): string | null {
  return type.kind === "timestamp" ? type.zone : null;
}

/** The type's zone, if its clocks differ from UTC's. */
export function localZone(type: DataType): string | undefined {
  const zone = zoneOf(type);
  return zone === null || isUtc(zone) ? undefined : zone;
}

/** The coarsest unit that counts each of the lengths exactly. */
export function unitFor(...nanos: readonly bigint[]): TimeUnit {
  return TIME_UNITS.find((unit) =>
    nanos.every((each) => each % nanosPerTick({ kind: "duration", unit }) === 0n),
  ) as TimeUnit;
}

/** The type, or one like it that is fine enough for the lengths. */
export function refined(type: DataType, ...nanos: readonly bigint[]): DataType {
  const tick = nanosPerTick(type);
  if (nanos.every((each) => each % tick === 0n)) return type;
  const unit = unitFor(tick, ...nanos);
  return type.kind === "duration" ? { ...type, unit } : { kind: "timestamp", unit, zone: zoneOf(type) };
}

/** A time as a count of the ticks of another type, rounded down. A literal is read as a time like `like`. */
export function ticksIn(arg: Bound, type: DataType, like = type): Bound {
  const [from, to] = [nanosPerTick(arg.type), nanosPerTick(type)];
  if (arg.kind === "literal")
    return ticksLiteral(arg.value === null ? null : floorDivide(nanosOf(arg.value, like), to));
  const ticks = castTo(INT64, arg);
  if (from === to) return ticks;
  if (from < to) {
    const coarse = integerOperator("floordiv", [ticks, bindLiteral(to / from)]);
    return type.kind === "date" && isInstant(arg) ? asDays(coarse, "{} does not fit in a date.", [arg]) : coarse;
  }
  return exactly("mul", [ticks, from / to], INT64, `{} does not fit in ${typeName(type)}. ${reachOf(type)}`, [arg]);
}

/** A count of days that is to be stored as a date. */
function asDays(days: Bound, message: string, shown: readonly Bound[]): Bound {
  return fitsIn("int32", days) ? days : checked(days, onTiles("misfits", days, castTo(INT32, days)), message, ...shown);
}

/** What a message says of a type's limits. */
export function reachOf(type: DataType): string {
  const years = Number((2n ** 63n * nanosPerTick(type)) / NS_PER_DAY) / 365.25;
  const from = type.kind === "duration" ? "" : " from 1970";
  return `That reaches ${Math.floor(years).toLocaleString("en")} years${from}. Filter such rows out first, or use a coarser unit.`;
}

/** Arithmetic on ticks that gives a time of the type. If that cannot hold it, the error shows `time`. */
export function onTicks(op: ArithmeticOp, ticks: readonly (Bound | bigint)[], type: DataType, time: Bound): Bound {
  const [text, shown] = time.kind === "literal" ? ["", []] : [" for {}", [time]];
  const message = `The result${text} does not fit in ${typeName(type)}. ${reachOf(type)}`;
  const result = exactly(op, ticks, INT64, message, shown);
  return castTo(
    type,
    type.kind === "date" ? asDays(result, `The result${text} does not fit in a date.`, shown) : result,
  );
}

function ticksLiteral(ticks: bigint | null): Bound {
  if (ticks === null) return castTo(INT64, bindLiteral(null));
  if (BigInt.asIntN(64, ticks) !== ticks)
    throw new DaskError("The time does not fit in the column's unit. Use a nearer one, or a coarser unit.");
  return bindLiteral(ticks);
}

/** Whole seconds since 1970, as floats. */
export function secondsOf(arg: Bound): Bound {
  return castTo(FLOAT64, ticksIn(arg, SECONDS));
}

/** How far the zone's clocks are ahead of UTC at each instant, in seconds. */
export function offsetOf(arg: Bound): Bound {
  const zone = localZone(arg.type);
  return zone === undefined ? castTo(INT32, bindLiteral(0)) : byKernel("zoneOffset", INT32, [secondsOf(arg)], zone);
}

/** What the clocks of the column's zone read, without the zone. */
export function wallTime(arg: Bound, offset = offsetOf(arg)): Bound {
  const { type } = arg;
  if (type.kind !== "timestamp" || type.zone === null) return arg;
  if (!localZone(type)) return castTo({ ...type, zone: null }, arg);
  const ahead = onTiles("mul", castTo(INT64, offset), NS_PER_SECOND / nanosPerTick(type));
  return onTicks("add", [castTo(INT64, arg), ahead], { ...type, zone: null }, arg);
}

/** `wallTime`, to the second at least. Seconds can hold an offset where finer ticks may not. */
export function coarseWallTime(arg: Bound): Bound {
  if (!localZone(arg.type)) return wallTime(arg);
  return onTicks("add", [ticksIn(arg, SECONDS), offsetOf(arg)], { kind: "timestamp", unit: "s", zone: null }, arg);
}

/** A literal as a time of the given kind. Text without an offset is read in the type's zone. */
export function nanosOf(literal: Literal, type: DataType): bigint {
  const value = fromLiteral(literal);
  if (type.kind === "duration") {
    const nanos = typeof value === "string" ? parseDuration(value) : nanosOfDuration(value);
    if (nanos !== undefined) return nanos;
    throw new DaskError(`Expected a duration such as "30min" or "2d", or milliseconds, not ${String(value)}.`);
  }
  if (value instanceof Date) return nanosOfDate(value);
  const instant = typeof value === "string" ? parseInstant(value) : undefined;
  if (!instant) throw new DaskError(`Expected a Date or ISO text such as "2019-06-20", not ${String(value)}.`);
  const name = localZone(type);
  if (instant.hasZone || name === undefined) return instant.nanos;
  const [zone, wall] = [zoneNamed(name), Number(floorDivide(instant.nanos, NS_PER_SECOND))];
  const offset = zone.earliestOffset(wall);
  if (offset !== undefined && offset === zone.latestOffset(wall)) return instant.nanos - BigInt(offset) * NS_PER_SECOND;
  const problem = offset === undefined ? "never occurs" : "occurs twice";
  throw new DaskError(`${quote(String(value))} ${problem} in ${name}. Give the time with its offset.`);
}

/** A literal as the type stores it, unless it falls between two ticks. */
export function exactTicks(value: Literal, type: DataType): bigint | undefined {
  const nanos = nanosOf(value, type);
  return nanos % nanosPerTick(type) === 0n ? nanos / nanosPerTick(type) : undefined;
}

/** The length that a type's tick must divide, if the type is to hold `arg`. A literal is read as a time like `like`. */
export function grainOf(arg: Bound, like: DataType): bigint {
  if (arg.kind !== "literal") return nanosPerTick(arg.type);
  return arg.value === null ? 0n : nanosOf(arg.value, like);
}

/** Two instants, or two durations, in the ticks of one type that holds both. */
export function inCommonTime(a: Bound, b: Bound): { type: DataType; ticks: Bound[] } | undefined {
  const columns = [a, b].filter((arg) => arg.kind !== "literal");
  const models = columns.length > 0 ? columns : [a, b].filter(isTime);
  if (!models.every(isTime) || models.some((model) => isInstant(model) !== isInstant(models[0]))) return undefined;
  const zoned = models.find((model) => zoneOf(model.type) !== null);
  if (zoned && localZone(zoned.type) && models.some((model) => zoneOf(model.type) === null)) {
    throw new DaskError("One column has a time zone and the other has none. Use dt.tzLocalize on one of them.");
  }
  const like = (zoned ?? models[0]).type;
  const type = refined(like, grainOf(a, like), grainOf(b, like));
  return { type, ticks: [ticksIn(a, type), ticksIn(b, type)] };
}
