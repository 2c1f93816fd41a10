// The element-wise methods, written once for series and column expressions.
import { DaskError } from "../../base/errors.ts";
import { type FunctionName, type Literal, toLiteral } from "../../frame/formula/formula.ts";
import type { CastTarget } from "../../frame/formula/functions.ts";
import { defineOperators, type Operators } from "../operators.ts";

export interface ColumnMethods<Other, Self> extends Operators<Other, Self> {
  isna(): Self;
  notna(): Self;
  fillna(value: Other): Self;
  /** Whether each value is one of `values`. */
  isin(values: Iterable<Literal>): Self;
  /** Whether each value is in a range, both ends included. */
  between(low: Other, high: Other): Self;
  astype(type: CastTarget): Self;
}

interface Applies extends ColumnMethods<unknown, Applies> {
  applyOperator(name: FunctionName, operands: readonly unknown[], option?: unknown): Applies;
}

const METHODS: Omit<ColumnMethods<unknown, Applies>, keyof Operators<unknown, unknown>> & ThisType<Applies> = {
  isna() {
    return this.applyOperator("isna", [this]);
  },
  notna() {
    return this.isna().not();
  },
  fillna(value) {
    return this.applyOperator("fillna", [this, value]);
  },
  isin(values) {
    if (typeof values !== "object" || !values?.[Symbol.iterator]) throw new DaskError("isin takes a list of values.");
    return this.applyOperator("isin", [this], Array.from(values, toLiteral));
  },
  between(low, high) {
    return this.ge(low).and(this.le(high));
  },
  astype(type) {
    return this.applyOperator("astype", [this], type);
  },
};

/** Gives a class the `ColumnMethods`, which it declares by an interface of its own name. */
export function defineColumnMethods(target: {
  prototype: { applyOperator(name: FunctionName, operands: readonly unknown[]): unknown };
}): void {
  defineOperators(target);
  for (const [name, value] of Object.entries(METHODS)) {
    Object.defineProperty(target.prototype, name, { value, writable: true, configurable: true });
  }
}
