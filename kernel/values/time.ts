// Instants as whole numbers of ticks since 1970, in UTC.
import { type DataType, TICKS_PER_SECOND } from "./types.ts";

export const MS_PER_DAY = 86_400_000;
export const NS_PER_MS = 1_000_000n;

/** The length of one tick of a date, timestamp or duration. */
export function nanosPerTick(type: DataType): bigint {
  return "unit" in type ? TICKS_PER_SECOND.ns / TICKS_PER_SECOND[type.unit] : BigInt(MS_PER_DAY) * NS_PER_MS;
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?\s*(Z|[+-]\d\d:?\d\d)?)?$/i;

export interface Instant {
  readonly nanos: bigint;
  readonly hasZone: boolean;
}

/** Reads an ISO date or time. Without an offset it is in UTC, never in the machine's zone. */
export function parseInstant(text: string): Instant | undefined {
  const [, day, minute = "00:00", second = "00", fraction = "", zone] = ISO.exec(text.trim()) ?? [];
  const ms = Date.parse(`${day}T${minute}:${second}${zone?.toUpperCase() ?? "Z"}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(ms) || !new Date(day).toISOString().startsWith(day)) return undefined;
  return { nanos: BigInt(ms) * NS_PER_MS + BigInt(fraction.padEnd(9, "0")), hasZone: zone !== undefined };
}
