// Checks of single options. Each returns the value to use.
import { DaskError } from "../../base/errors.ts";

export function checkFinite<T extends number | bigint>(name: string, value: T): T {
  if (typeof value === "bigint" || Number.isFinite(value)) return value;
  throw new DaskError(`${name} must be a finite number, not ${String(value)}.`);
}

/** Takes a number from 0 to `most`. */
export function checkRange(name: string, value: unknown, most = Number.MAX_VALUE): number {
  if (typeof value === "number" && value >= 0 && value <= most) return value;
  const range = most < Number.MAX_VALUE ? `a number from 0 to ${most}` : "a finite number of at least 0";
  throw new DaskError(`${name} must be ${range}, not ${String(value)}.`);
}
