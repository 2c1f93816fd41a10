// The operator methods, written once for arrays, series and column expressions.
import type { ElementwiseOp } from "../compute/elementwise/functions.ts";

const BINARY = [
  "add",
  "sub",
  "mul",
  "div",
  "floordiv",
  "mod",
  "pow",
  "eq",
  "ne",
  "lt",
  "le",
  "gt",
  "ge",
  "and",
  "or",
  "xor",
] as const;
const UNARY = ["neg", "abs", "not"] as const;

export type Operator = Extract<ElementwiseOp, (typeof BINARY)[number] | (typeof UNARY)[number]>;

/** The methods that `defineOperators` adds. A class declares them by an interface of its own name that extends this. */
export type Operators<Other, Result> = Record<(typeof BINARY)[number], (other: Other) => Result> &
  Record<(typeof UNARY)[number], () => Result>;

interface HasOperators {
  /** The first operand is the object itself. */
  applyOperator(op: Operator, operands: readonly unknown[]): unknown;
}

/** Gives a class every operator method, whatever it extends. Call it from the class's `static` block. */
export function defineOperators({ prototype }: { prototype: HasOperators }): void {
  for (const op of [...BINARY, ...UNARY]) {
    const isUnary = UNARY.some((name) => name === op);
    function method(this: HasOperators, other: unknown): unknown {
      return this.applyOperator(op, isUnary ? [this] : [this, other]);
    }
    Object.defineProperty(prototype, op, { value: method, writable: true, configurable: true });
  }
}
