// What the methods of frames and columns ask of their arguments, beyond their types.
import { inspect } from "node:util";
import { DaskError } from "../../base/errors.ts";

export function checkArgument<T>(value: T, isFit: boolean, what: string): T {
  if (isFit) return value;
  throw new DaskError(`Expected ${what}, not ${inspect(value, { depth: 0 })}.`);
}

export function checkInteger(value: number): number {
  return checkArgument(value, Number.isSafeInteger(value), "a whole number");
}

export function optional<T, Checked>(value: T | undefined, check: (value: T) => Checked): Checked | undefined {
  return value === undefined ? undefined : check(value);
}

export function checkShare(value: number): number {
  return checkArgument(value, value >= 0 && value <= 1, "a number from 0 to 1");
}

/** One name of a column, or several. */
export function listOf(names: string | readonly string[]): string[] {
  return [names].flat();
}
