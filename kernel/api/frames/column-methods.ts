// The element-wise methods, written once for series and column expressions.
import { DaskError } from "../../base/errors.ts";
import { type FunctionName, type Literal, toLiteral } from "../../frame/expr/expression.ts";
import type { CastTarget } from "../../frame/expr/functions.ts";
import { defineMethods } from "../methods.ts";
import { defineOperators, type Operators } from "../operators.ts";
import { checkInteger } from "./arguments.ts";
import { ListAccessor, StructAccessor } from "./nested-accessors.ts";
import { TextAccessor } from "./text-accessor.ts";
import { TimeAccessor } from "./time-accessor.ts";
import { defineWindowMethods, type Windowed, type WindowMethods } from "./window-methods.ts";

export interface BetweenOptions {
  /** The ends that count as inside: "both" unless given. */
  readonly inclusive?: "both" | "neither" | "left" | "right";
}

export interface ColumnMethods<Other, Self> extends Operators<Other, Self>, WindowMethods<Self> {
  readonly str: TextAccessor<Self>;
  readonly dt: TimeAccessor<Self>;
  readonly list: ListAccessor<Self>;
  readonly struct: StructAccessor<Self>;
  isna(): Self;
  notna(): Self;
  fillna(value: Other): Self;
  /** Whether each value is one of `values`. */
  isin(values: Iterable<Literal>): Self;
  /** Whether each value is in a range. */
  between(low: Other, high: Other, options?: BetweenOptions): Self;
  /** Moves values into a range. A missing bound is no bound. */
  clip(low?: Other, high?: Other): Self;
  /** Halves go to the even neighbour. */
  round(decimals?: number): Self;
  astype(type: CastTarget): Self;
}

interface HasFunctions {
  applyOperator(name: FunctionName, operands: readonly unknown[], option?: unknown): unknown;
  applyWindow(make: Windowed): unknown;
}

interface Applies extends ColumnMethods<unknown, Applies>, HasFunctions {}

function applierOf(target: HasFunctions): (name: FunctionName, option?: unknown) => unknown {
  return (name, option) => target.applyOperator(name, [target], option);
}

/** Gives a class the `ColumnMethods`, which it declares by an interface of its own name. */
export function defineColumnMethods(target: { prototype: HasFunctions }): void {
  defineOperators(target);
  defineWindowMethods(target, (self, make) => self.applyWindow(make));
  defineMethods(target as { prototype: Applies }, {
    get str() {
      return new TextAccessor(applierOf(this));
    },
    get dt() {
      return new TimeAccessor(applierOf(this));
    },
    get list() {
      return new ListAccessor(applierOf(this));
    },
    get struct() {
      return new StructAccessor(applierOf(this));
    },
    isna() {
      return this.applyOperator("isna", [this]);
    },
    notna() {
      return this.isna().not();
    },
    fillna(value: unknown) {
      return this.applyOperator("fillna", [this, value]);
    },
    isin(values: Iterable<Literal>) {
      if (typeof values !== "object" || !values?.[Symbol.iterator]) throw new DaskError("isin takes a list of values.");
      return this.applyOperator("isin", [this], Array.from(values, toLiteral));
    },
    between(low: unknown, high: unknown, { inclusive = "both" }: BetweenOptions = {}) {
      const isAbove = inclusive === "both" || inclusive === "left" ? this.ge(low) : this.gt(low);
      return isAbove.and(inclusive === "both" || inclusive === "right" ? this.le(high) : this.lt(high));
    },
    clip(low: unknown = null, high: unknown = null) {
      return this.applyOperator("clip", [this, low, high]);
    },
    round(decimals = 0) {
      return this.applyOperator("round", [this], checkInteger(decimals));
    },
    astype(type: CastTarget) {
      return this.applyOperator("astype", [this], type);
    },
  });
}
