// JavaScript cannot overload operators, so on expressions and collections they would give nonsense in silence.
import { inspect } from "node:util";
import { DaskError } from "./errors.ts";

/** The global through which compiled code passes each value whose truth or identity it tests. */
export const CONDITION_GUARD = "__checkCondition";

export const STANDS_FOR_VALUES = Symbol("stands for values");

/** A value that JavaScript's operators cannot see into. It prints, but never becomes a number. */
export abstract class Opaque {
  /**
   * Whether `if (value)` would be meant to ask about its contents. If not, as for a frame, it asks whether there is one.
   * @internal
   */
  get [STANDS_FOR_VALUES](): boolean {
    return false;
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return inspect(this);
    const methods = "add" in this && "Use its methods: add, sub, mul, div, mod, pow, neg, eq, ne, lt, le, gt and ge.";
    throw misuse(this, "operators such as +, * and >", [methods, valueAdvice(this), "To print it, use a template."]);
  }
}

function isExpression(value: Opaque): boolean {
  return "expression" in value && !("compute" in value);
}

/** Such as "a column expression" or "a lazy Series". */
export function describeOpaque(value: Opaque): string {
  if (isExpression(value)) return "a column expression";
  const { name } = value.constructor;
  return "compute" in value ? `a lazy ${name}` : `${/^(NDA|[AEIOU])/.test(name) ? "an" : "a"} ${name}`;
}

function valueAdvice(value: Opaque): string | false {
  if ("compute" in value) return "It has no value yet: await its compute(), or pass it to a delayed function.";
  return "toList" in value && "For its values, call toList().";
}

function misuse(value: Opaque, operators: string, advice: readonly (string | false)[]): DaskError {
  const problem = `JavaScript's ${operators} do not work on ${describeOpaque(value)}.`;
  return new DaskError([problem, ...advice].filter(Boolean).join(" "));
}

function checkTested(value: Opaque, isCompared: boolean): void {
  if (!value[STANDS_FOR_VALUES]) return;
  const hasMethods = "eq" in value;
  if (isCompared) throw misuse(value, "=== and !==", [hasMethods && "Use a.eq(b) or a.ne(b).", valueAdvice(value)]);
  throw misuse(value, "&&, ||, !, ?:, if and while", [
    hasMethods && "Use a.and(b), a.or(b), a.not(), fillna, or when(a, x).otherwise(y).",
    valueAdvice(value),
    "To see whether a variable is set, use ?? or !== undefined.",
  ]);
}

export function defineConditionGuard(): void {
  // V8 inlines a function this small and folds these constants, so a test of a primitive costs nothing more.
  const [Class, check] = [Opaque, checkTested];
  function guard(value: unknown, isCompared = false): unknown {
    if (value instanceof Class) check(value, isCompared);
    return value;
  }
  Object.defineProperty(globalThis, CONDITION_GUARD, { value: guard });
}

/** For what a user's function gives as a truth, a key or a column's value. */
export function refuseOpaque(value: Opaque): never {
  const advice = isExpression(value)
    ? 'Work it out from the function\'s argument, or give the expression in place of the function, as in filter(col("x").gt(2)).'
    : "Compute it before the function is called, or take plain values from it.";
  throw new DaskError(`Expected a plain value, but got ${describeOpaque(value)}. ${advice}`);
}
