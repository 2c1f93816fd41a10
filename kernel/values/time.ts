// Instants as whole numbers of ticks since 1970, in UTC.
import { type DataType, TICKS_PER_SECOND } from "./types.ts";

export const MS_PER_DAY = 86_400_000;
export const SECONDS_PER_DAY = 86_400;
export const NS_PER_MS = 1_000_000n;
export const NS_PER_SECOND = TICKS_PER_SECOND.ns;
export const NS_PER_DAY = BigInt(MS_PER_DAY) * NS_PER_MS;

/** The length of one tick of a date, timestamp or duration. */
export function nanosPerTick(type: DataType): bigint {
  return "unit" in type ? NS_PER_SECOND / TICKS_PER_SECOND[type.unit] : NS_PER_DAY;
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

/** The point and digits of part of a second, in threes. It is empty for 0. */
export function fractionText(nanos: bigint): string {
  return `.${String(nanos).padStart(9, "0")}`.replace(/(000)+$/, "").replace(/\.$/, "");
}

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?\s*(Z|[+-]\d\d:?\d\d)?)?$/i;

export interface Instant {
  readonly nanos: bigint;
  readonly hasZone: boolean;
}

/** Reads an ISO date or time. Without an offset it is in UTC, never in the computer's zone. */
export function parseInstant(text: string): Instant | undefined {
  const [, day, minute = "00:00", second = "00", fraction = "", zone] = ISO.exec(text.trim()) ?? [];
  const ms = Date.parse(`${day}T${minute}:${second}${zone?.toUpperCase() ?? "Z"}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(ms) || !new Date(day).toISOString().startsWith(day)) return undefined;
  return { nanos: BigInt(ms) * NS_PER_MS + BigInt(fraction.padEnd(9, "0")), hasZone: zone !== undefined };
}

const UNIT_NAMES: readonly (readonly [RegExp, bigint])[] = [
  [/^(ns|nanoseconds?)$/, 1n],
  [/^(us|µs|microseconds?)$/, 1000n],
  [/^(ms|milliseconds?)$/, NS_PER_MS],
  [/^(s|secs?|seconds?)$/, NS_PER_SECOND],
  [/^(m|mins?|minutes?)$/, 60n * NS_PER_SECOND],
  [/^([hH]|hrs?|hours?)$/, 3600n * NS_PER_SECOND],
  [/^([dD]|days?)$/, NS_PER_DAY],
  [/^([wW]|weeks?)$/, 7n * NS_PER_DAY],
];

/** Reads a length of time such as "30min", "1.5h", "h", "-2 days 3h" or "2 days 03:00:00" as nanoseconds. */
export function parseDuration(text: string): bigint | undefined {
  const terms = text
    .trim()
    .replace(/^[+-]/, "")
    .replace(/(\d+):(\d\d):(\d\d(?:\.\d+)?)$/, "$1h$2m$3s");
  let [nanos, read] = [0n, 0];
  for (const [term, whole, fraction = "", name] of terms.matchAll(/(\d*)(?:\.(\d+))? *([a-zA-Zµ]+) */gy)) {
    const unit = UNIT_NAMES.find(([pattern]) => pattern.test(name))?.[1];
    if (unit === undefined) return undefined;
    nanos += (BigInt(whole + fraction || "1") * unit) / 10n ** BigInt(fraction.length);
    read += term.length;
  }
  if (read === 0 || read < terms.length) return undefined;
  return text.trim().startsWith("-") ? -nanos : nanos;
}

const MONTHS_IN: Record<string, number> = { mo: 1, MS: 1, q: 3, QS: 3, y: 12, YS: 12 };

/** Reads a frequency such as "3mo", "QS" or "2y" as a count of periods, and the months in one. */
export function parseMonths(text: string): { readonly count: number; readonly months: number } | undefined {
  const [, count = "1", name] = /^([1-9]\d{0,3})?(mo|MS|q|QS|y|YS)$/.exec(text) ?? [];
  return name ? { count: Number(count), months: MONTHS_IN[name] } : undefined;
}
