// The reduction methods, written once for frames, series, groups and column expressions.
import { checkCount } from "../../base/errors.ts";
import { PLAIN_REDUCTIONS } from "../../frame/formula/aggregate-name.ts";
import { aggregate, type AggregateName, type Formula } from "../../frame/formula/formula.ts";
import { defineMethods } from "../methods.ts";
import { checkShare } from "./arguments.ts";

export interface SpreadOptions {
  /** The sum of squares is divided by the count less this. 1 unless given. */
  readonly ddof?: number;
}

/** Each skips missing values. */
export interface Reducers<Result> {
  /** The number of values that are present. */
  count(): Result;
  sum(): Result;
  prod(): Result;
  mean(): Result;
  min(): Result;
  max(): Result;
  var(options?: SpreadOptions): Result;
  std(options?: SpreadOptions): Result;
  /** Exact, however many values there are. */
  median(): Result;
  /** Exact. Between two values it is interpolated linearly. `q` is from 0 to 1, and 0.5 unless given. */
  quantile(q?: number): Result;
  /** The exact number of distinct values. */
  nunique(): Result;
  first(): Result;
  last(): Result;
  any(): Result;
  all(): Result;
}

/** Each takes the rows in which both sides are present. */
export interface PairReducers<Other, Result> {
  /** Pearson's correlation. */
  corr(other: Other): Result;
  cov(other: Other, options?: SpreadOptions): Result;
}

export type Reducer = (values: Formula) => Formula;
export type PairReducer = (values: Formula, other: Formula) => Formula;

function ddofOf(options: SpreadOptions): number | undefined {
  return options.ddof === undefined ? undefined : checkCount("ddof", options.ddof);
}

/** Gives a class the `Reducers`, which it declares by an interface of its own name. */
export function defineReducers(target: {
  prototype: { reduce(reducer: Reducer, name: AggregateName): unknown };
}): void {
  for (const name of PLAIN_REDUCTIONS) {
    defineMethods(target, {
      [name](options: SpreadOptions = {}): unknown {
        const ddof = ddofOf(options);
        return this.reduce((values) => aggregate(name, [values], ddof), name);
      },
    });
  }
  defineMethods(target, {
    quantile(q = 0.5): unknown {
      checkShare(q);
      return this.reduce((values) => aggregate("quantile", [values], q), "quantile");
    },
  });
}

/** Gives a class the `PairReducers`. */
export function definePairReducers<Self>(
  target: { prototype: Self },
  reduce: (self: Self, other: unknown, reducer: PairReducer, name: AggregateName) => unknown,
): void {
  for (const name of ["corr", "cov"] as const) {
    defineMethods(target, {
      [name](other: unknown, options: SpreadOptions = {}): unknown {
        const ddof = ddofOf(options);
        return reduce(this, other, (x, y) => aggregate(name, [x, y], ddof), name);
      },
    });
  }
}
