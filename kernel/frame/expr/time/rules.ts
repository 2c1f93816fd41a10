// The `.dt` functions and `toDatetime`. Fields, floors and formats are those of the column's own zone.
import { DaskError, quote } from "../../../base/errors.ts";
import type { DateField } from "../../../compute/time/date-fields.ts";
import { FORMATTED, PARSED, TIMESTAMP_TOKENS, tokensOf } from "../../../compute/time/directives.ts";
import type { Localizing } from "../../../compute/time/zone-offsets.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { nanosPerTick, NS_PER_DAY, NS_PER_SECOND, parseDuration, parseMonths } from "../../../values/time.ts";
import { type DataType, FLOAT64, INT32, INT64, STRING, type TimeUnit } from "../../../values/types.ts";
import { isUtc, zoneNamed } from "../../../values/zones.ts";
import { type Bound, castTo } from "../bound.ts";
import { bindLiteral, byKernel, expected, isNumeric, onTiles, type Rule } from "../build.ts";
import { checked, fallible, masked } from "../checks.ts";
import {
  coarseWallTime,
  DATE,
  isInstant,
  isTime,
  localZone,
  offsetOf,
  onTicks,
  refined,
  SECONDS,
  secondsOf,
  ticksIn,
  unitFor,
  wallTime,
  zoneOf,
} from "./ticks.ts";

export interface DatetimeOptions {
  /** How text is written, in strftime's directives. Without it, text is ISO 8601. */
  readonly format?: string;
  /** What numbers count since 1970. */
  readonly unit?: TimeUnit | "D";
  /** With "coerce", text that cannot be read becomes missing. */
  readonly errors?: "raise" | "coerce";
  /** Whether the result is in the zone UTC, and not without a zone. */
  readonly utc?: boolean;
}

type Way = "floor" | "ceil" | "round";
type Unary = (args: readonly Bound[]) => Bound;

/** 1970 began on a Thursday, and weeks begin on Mondays. */
const FIRST_MONDAY = 4n * NS_PER_DAY;

function instants(arg: Bound): Bound {
  if (!isInstant(arg)) throw expected("dates or timestamps (dd.toDatetime makes them)", arg);
  return arg;
}

function durations(arg: Bound): Bound {
  if (arg.type.kind !== "duration") throw expected("durations", arg);
  return arg;
}

export const datesOf = (arg: Bound): Bound => castTo(DATE, ticksIn(coarseWallTime(instants(arg)), DATE));

function dateField(name: DateField): Unary {
  return ([arg]) => byKernel("dateField", INT32, [datesOf(arg)], [name]);
}

/** How many whole `nanos` a time has, modulo `cycle`. */
function counted(time: Bound, nanos: bigint, cycle: number): Bound {
  const [ticks, tick] = [ticksIn(time, time.type), nanosPerTick(time.type)];
  if (nanos >= tick) return castTo(INT32, onTiles("mod", onTiles("floordiv", ticks, nanos / tick), cycle));
  return castTo(INT32, onTiles("mod", onTiles("mul", onTiles("mod", ticks, cycle), tick / nanos), cycle));
}

function clockField(nanos: bigint, cycle: number): Unary {
  // No zone is a fraction of a second ahead.
  return ([arg]) => counted(nanos < NS_PER_SECOND ? instants(arg) : coarseWallTime(instants(arg)), nanos, cycle);
}

/** The instants at which the zone's clocks read these times. */
function localized(walls: Bound, option: Localizing): Bound {
  const type: DataType = { kind: "timestamp", unit: unitFor(nanosPerTick(walls.type)), zone: option.zone };
  const ticks = ticksIn(walls, type);
  if (isUtc(option.zone)) return castTo(type, ticks);
  const ahead = byKernel("ticksAhead", FLOAT64, [castTo({ ...type, zone: null }, ticks), secondsOf(walls)], option);
  const raises = option.ambiguous === "raise" || option.nonexistent === "raise";
  return onTicks("sub", [ticks, castTo(INT64, raises ? fallible(ahead) : ahead)], type, walls);
}

function stepOf(frequency: string): bigint {
  const nanos = parseDuration(frequency);
  if (nanos !== undefined && nanos > 0n) return nanos;
  throw new DaskError(`${quote(frequency)} is not a frequency such as "15min", "1h" or "1d".`);
}

/** What takes an int64 to a multiple of `step` from `origin`. Of two that are as near, "round" takes the even one. */
function stepToMultiple(way: Way, x: Bound, step: bigint, origin: bigint): Bound {
  const own = onTiles("mod", x, step);
  const rest = origin === 0n ? own : onTiles("mod", onTiles("sub", own, origin), step);
  const [down, up] = [onTiles("neg", rest), onTiles("sub", step, rest)];
  if (way === "floor") return down;
  if (way === "ceil") return onTiles("where", onTiles("eq", rest, 0), rest, up);
  const whole = onTiles("floordiv", x, step);
  const quotient =
    origin === 0n ? whole : onTiles("add", whole, onTiles("floordiv", onTiles("sub", own, origin), step));
  return onTiles("where", onTiles("gt", onTiles("add", rest, onTiles("and", quotient, 1)), up), up, down);
}

function roundedWall(way: Way, wall: Bound, frequency: string): Bound {
  const period = parseMonths(frequency);
  if (period && way === "floor") {
    const starts = byKernel("dateField", DATE, [datesOf(wall)], ["monthStart", period.count * period.months]);
    return castTo(wall.type, ticksIn(starts, wall.type));
  }
  const type = refined(wall.type, stepOf(frequency));
  const step = stepOf(frequency) / nanosPerTick(type);
  const origin = isInstant(wall) && /w/i.test(frequency) ? FIRST_MONDAY / nanosPerTick(type) : 0n;
  const ticks = ticksIn(wall, type);
  return onTicks("add", [ticks, stepToMultiple(way, ticks, step, origin)], type, wall);
}

/** Within a day, a rounded time that occurs twice keeps the offset that it had. A day starts at its first midnight. */
function rounding(way: Way): (args: readonly Bound[], frequency: string) => Bound {
  return ([arg], frequency) => {
    if (!isTime(arg)) throw expected("dates, timestamps or durations", arg);
    const offset = offsetOf(arg);
    const [wall, zone] = [roundedWall(way, wallTime(arg, offset), frequency), zoneOf(arg.type)];
    if (zone === null) return wall;
    const first = localized(wall, { zone, ambiguous: "earliest", nonexistent: "shiftForward" });
    if (!localZone(arg.type) || (parseDuration(frequency) ?? NS_PER_DAY) >= NS_PER_DAY) return first;
    const ahead = onTiles("mul", castTo(INT64, offset), NS_PER_SECOND / nanosPerTick(wall.type));
    const kept = castTo(first.type, onTiles("sub", castTo(INT64, wall), ahead));
    const fits = onTiles("eq", offsetOf(kept), offset);
    return castTo(first.type, onTiles("where", fits, castTo(INT64, kept), castTo(INT64, first)));
  };
}

function sinceEpoch(arg: Bound, unit: TimeUnit | "D", zone: string | null, coerces: boolean): Bound {
  const tick = nanosPerTick(unit === "D" ? DATE : { kind: "duration", unit });
  const isWhole = !isFloat(arg.type.kind);
  const type: DataType = { kind: "timestamp", unit: unitFor(tick, isWhole ? 0n : 1000n), zone };
  const factor = tick / nanosPerTick(type);
  const isFar = onTiles(
    "gt",
    onTiles("abs", castTo(FLOAT64, arg)),
    Math.min(8.64e21 / Number(tick), 9.22e18 / Number(factor)),
  );
  const near = coerces
    ? masked(arg, onTiles("not", isFar))
    : checked(arg, isFar, `{} ${unit} is too far from 1970. Is the unit right?`, arg);
  const ticks = onTiles("mul", castTo(isWhole ? INT64 : FLOAT64, near), factor);
  return castTo(type, isWhole ? ticks : onTiles("round", ticks));
}

export function toDatetime([arg]: readonly Bound[], { format, unit, errors, utc }: DatetimeOptions): Bound {
  const tokens = format === undefined || format === "ISO8601" ? undefined : tokensOf(format, PARSED);
  const zone = utc || tokens?.includes("%z") ? "UTC" : null;
  if (unit && isNumeric(arg) && format !== undefined)
    throw new DaskError("toDatetime reads numbers by a unit or by a format, not both.");
  if (unit && unit !== "us" && unit !== "ns" && (isInstant(arg) || arg.type.kind === "string"))
    throw expected(`numbers, for the unit ${quote(unit)}`, arg);
  if (isInstant(arg)) {
    const type: DataType = { kind: "timestamp", unit: unitFor(nanosPerTick(arg.type)), zone: zone ?? zoneOf(arg.type) };
    return castTo(type, ticksIn(arg, type));
  }
  if (isNumeric(arg) && unit) return sinceEpoch(arg, unit, zone, errors === "coerce");
  const isDigits = tokens !== undefined && isNumeric(arg) && !isFloat(arg.type.kind);
  if (arg.type.kind !== "string" && !isDigits)
    throw expected('text, or numbers with an option such as { unit: "s" }', arg);
  const text = isDigits ? byKernel("integerText", STRING, [castTo(INT64, arg)]) : arg;
  const type: DataType = { kind: "timestamp", unit: unit === "ns" ? unit : "us", zone };
  return fallible(byKernel("parseTime", type, [text], { format, tokens, coerces: errors === "coerce" }));
}

function formatted(arg: Bound, tokens: readonly string[]): Bound {
  const nanos = arg.type.kind === "date" ? castTo(INT32, bindLiteral(0)) : counted(arg, 1n, 1e9);
  const args = [secondsOf(coarseWallTime(arg)), nanos, offsetOf(arg)];
  return byKernel("formatTime", STRING, args, { tokens, zone: zoneOf(arg.type) });
}

/** A date or timestamp with every digit that it holds. */
export function instantText(arg: Bound): Bound {
  return formatted(arg, arg.type.kind === "date" ? tokensOf("%F", FORMATTED) : TIMESTAMP_TOKENS);
}

export const TIME_RULES = {
  toDatetime,
  "dt.year": dateField("year"),
  "dt.quarter": dateField("quarter"),
  "dt.month": dateField("month"),
  "dt.week": dateField("week"),
  "dt.day": dateField("day"),
  "dt.dayOfWeek": dateField("dayOfWeek"),
  "dt.dayOfYear": dateField("dayOfYear"),
  "dt.daysInMonth": dateField("daysInMonth"),
  "dt.hour": clockField(3600n * NS_PER_SECOND, 24),
  "dt.minute": clockField(60n * NS_PER_SECOND, 60),
  "dt.second": clockField(NS_PER_SECOND, 60),
  "dt.microsecond": clockField(1000n, 1e6),
  "dt.nanosecond": clockField(1n, 1000),
  "dt.date": ([arg]): Bound => datesOf(arg),
  "dt.floor": rounding("floor"),
  "dt.ceil": rounding("ceil"),
  "dt.round": rounding("round"),
  "dt.days": ([arg]): Bound => ticksIn(durations(arg), DATE),
  "dt.seconds": ([arg]): Bound => counted(durations(arg), NS_PER_SECOND, 86_400),

  "dt.totalSeconds": ([arg]): Bound =>
    onTiles("div", castTo(INT64, durations(arg)), nanosPerTick(SECONDS) / nanosPerTick(arg.type)),

  "dt.strftime": ([arg], format: string): Bound => formatted(instants(arg), tokensOf(format, FORMATTED)),

  "dt.tzLocalize"([arg], { zone, ...policies }: Omit<Localizing, "zone"> & { readonly zone: string | null }): Bound {
    if (zone === null) return wallTime(instants(arg));
    if (zoneOf(instants(arg).type) !== null)
      throw new DaskError("The column has a time zone already. Use dt.tzConvert.");
    return localized(arg, { zone: zoneNamed(zone).name, ...policies });
  },

  "dt.tzConvert"([arg], zone: string | null): Bound {
    const { type } = instants(arg);
    if (type.kind === "timestamp" && type.zone !== null)
      return castTo({ ...type, zone: zone === null ? null : zoneNamed(zone).name }, arg);
    throw new DaskError('The column has no time zone. Say which it is in first, as in dt.tzLocalize("UTC").');
  },
} satisfies Record<string, Rule>;
