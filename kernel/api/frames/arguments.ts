// Checks of the arguments of the methods of frames and columns.
import { inspect } from "node:util";
import { DaskError, unknownName } from "../../base/errors.ts";
import { checkName } from "../../frame/formula/formula.ts";

export function checkArgument<T>(value: T, isFit: boolean, what: string): T {
  if (isFit) return value;
  throw new DaskError(`Expected ${what}, not ${inspect(value, { depth: 0 })}.`);
}

export function checkText(value: string): string {
  return checkArgument(value, typeof value === "string", "a string");
}

export function checkInteger(value: number): number {
  return checkArgument(value, Number.isSafeInteger(value), "a whole number");
}

export function checkChoice<T extends string>(kind: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw unknownName(kind, value, choices);
}

export function optional<T>(value: T | undefined, check: (value: T) => T): T | undefined {
  return value === undefined ? undefined : check(value);
}

export function checkShare(value: number): number {
  return checkArgument(value, typeof value === "number" && value >= 0 && value <= 1, "a number from 0 to 1");
}

/** One name of a column, or several. */
export function listOf(names: string | readonly string[]): string[] {
  return [names].flat().map(checkName);
}
