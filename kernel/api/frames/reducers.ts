// The reduction methods, written once for frames, series, groups and column expressions.
import { checkCount, checkOptions } from "../../base/errors.ts";
import { aggregate, type AggregateName, type Formula } from "../../frame/formula/formula.ts";

export interface SpreadOptions {
  /** The sum of squares is divided by the count less this. 1 unless given. */
  readonly ddof?: number;
}

/** Each skips missing values. */
export interface Reducers<Result> {
  /** The number of values that are present. */
  count(): Result;
  sum(): Result;
  mean(): Result;
  min(): Result;
  max(): Result;
  var(options?: SpreadOptions): Result;
  std(options?: SpreadOptions): Result;
  first(): Result;
  last(): Result;
  any(): Result;
  all(): Result;
}

export type Reducer = (values: Formula) => Formula;

export const REDUCERS = ["count", "sum", "mean", "min", "max", "var", "std", "first", "last", "any", "all"] as const;

/** Gives a class the `Reducers`, which it declares by an interface of its own name. */
export function defineReducers({
  prototype,
}: {
  prototype: { reduce(reducer: Reducer, name: AggregateName): unknown };
}): void {
  for (const name of REDUCERS) {
    function method(this: typeof prototype, options: SpreadOptions = {}): unknown {
      checkOptions(name, options, name === "var" || name === "std" ? ["ddof"] : []);
      const ddof = options.ddof === undefined ? undefined : checkCount("ddof", options.ddof);
      return this.reduce((values) => aggregate(name, [values], ddof), name);
    }
    Object.defineProperty(prototype, name, { value: method, writable: true, configurable: true });
  }
}
