// The reduction methods, written once for frames, series, groups and column expressions.
import { checkCount, DaskError } from "../../base/errors.ts";
import { PLAIN_REDUCTIONS } from "../../frame/expr/aggregate-name.ts";
import { aggregate, type AggregateName, call, type Expression, literal } from "../../frame/expr/expression.ts";
import { defineMethods } from "../methods.ts";
import { checkShare } from "./arguments.ts";

export interface SpreadOptions {
  /** The sum of squares is divided by the count less this. 1 unless given. */
  readonly ddof?: number;
}

export interface SkipOptions {
  /** With `false`, a missing value makes the result missing. */
  readonly skipna?: boolean;
}

export interface TotalOptions extends SkipOptions {
  /** With fewer values present, the result is missing. 0 unless given. */
  readonly minCount?: number;
}

export interface DistinctOptions {
  /** With `false`, the missing values count as one more. */
  readonly dropna?: boolean;
}

/** Each skips missing values, unless an option says otherwise. */
export interface Reducers<Result> {
  /** The number of values that are present. */
  count(): Result;
  sum(options?: TotalOptions): Result;
  prod(options?: TotalOptions): Result;
  mean(options?: SkipOptions): Result;
  min(options?: SkipOptions): Result;
  max(options?: SkipOptions): Result;
  var(options?: SpreadOptions & SkipOptions): Result;
  std(options?: SpreadOptions & SkipOptions): Result;
  /** Exact, however many values there are. */
  median(options?: SkipOptions): Result;
  /** Exact. Between two values it is interpolated linearly. `q` is from 0 to 1, and 0.5 unless given. */
  quantile(q?: number): Result;
  /** The exact number of distinct values. */
  nunique(options?: DistinctOptions): Result;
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

export type Reducer = (values: Expression) => Expression;
export type PairReducer = (values: Expression, other: Expression) => Expression;

function ddofOf(options: SpreadOptions): number | undefined {
  return options.ddof === undefined ? undefined : checkCount("ddof", options.ddof);
}

function reducerOf(name: AggregateName, options: SpreadOptions & TotalOptions & DistinctOptions): Reducer {
  const { skipna = true, dropna = true } = options;
  const [ddof, minCount] = [ddofOf(options), checkCount("minCount", options.minCount ?? 0)];
  const missingIf = (condition: Expression, result: Expression): Expression =>
    call("where", [condition, literal(null), result]);
  return (values) => {
    const anyMissing = (): Expression => aggregate("any", [call("isna", [values])]);
    let result = aggregate(name, [values], ddof);
    if (!dropna) result = call("add", [result, anyMissing()]);
    if (!skipna) result = missingIf(anyMissing(), result);
    return minCount > 0 ? missingIf(call("lt", [aggregate("count", [values]), literal(minCount)]), result) : result;
  };
}

/** Gives a class the `Reducers`, which it declares by an interface of its own name. */
export function defineReducers(target: {
  prototype: { reduce(reducer: Reducer, name: AggregateName): unknown };
}): void {
  for (const name of PLAIN_REDUCTIONS) {
    defineMethods(target, {
      [name](options: SpreadOptions & TotalOptions & DistinctOptions = {}): unknown {
        return this.reduce(reducerOf(name, options), name);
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
        const reducer: PairReducer = (x, y) => {
          if (y.kind !== "literal") return aggregate(name, [x, y], ddof);
          throw new DaskError(`${name} takes another column, such as col("y"), not a plain value.`);
        };
        return reduce(this, other, reducer, name);
      },
    });
  }
}
