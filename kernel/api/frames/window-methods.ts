// The methods that read neighbouring rows, written once for series, column expressions and a group's column.
import { checkCount } from "../../base/errors.ts";
import type { Rolling as RollingSpec } from "../../compute/window/rolling.ts";
import type { Ranking } from "../../compute/window/ranks.ts";
import type { WindowSpec } from "../../frame/exec/window/specs.ts";
import { call, column, type Expression, type Literal, literal } from "../../frame/expr/expression.ts";
import type { Grouping } from "../../frame/plan/aggregate.ts";
import { defineMethods } from "../methods.ts";
import { checkArgument, checkInteger, checkShare, optional } from "./arguments.ts";
import type { SkipOptions, SpreadOptions } from "./reducers.ts";

export interface FillOptions {
  /** The most missing values in a row to fill. */
  readonly limit?: number;
}

export interface ShiftOptions {
  /** For the rows that no value moves to, which are otherwise missing. */
  readonly fillValue?: Literal;
}

export interface WindowMethods<Self> {
  /** The value so many rows earlier, or later if `periods` is negative. */
  shift(periods?: number, options?: ShiftOptions): Self;
  diff(periods?: number): Self;
  cumsum(options?: SkipOptions): Self;
  cumprod(options?: SkipOptions): Self;
  cummax(options?: SkipOptions): Self;
  cummin(options?: SkipOptions): Self;
  /** Gives each missing value the last one present before it. */
  ffill(options?: FillOptions): Self;
  bfill(options?: FillOptions): Self;
  /** Windows of `size` rows that end at each row. A result is missing with fewer than `minPeriods` values, by default `size`. */
  rolling(size: number, options?: { readonly minPeriods?: number }): Rolling<Self>;
}

export interface GroupWindowMethods<Self> extends WindowMethods<Self> {
  /** Numbers each group's rows from 0. */
  cumcount(options?: { readonly ascending?: boolean }): Self;
  rank(options?: Partial<Ranking>): Self;
}

/** Makes an expression of the values, given a way to apply a window to any expression. */
export type Windowed = (values: Expression, over: (spec: WindowSpec, values: Expression) => Expression) => Expression;

type Apply<Self> = (self: Self, make: Windowed) => unknown;

/** Applies windows within the groups of the keys, or to all rows if there are none. */
export function windowExpression(make: Windowed, values: Expression, grouping?: Grouping): Expression {
  const keys = (grouping?.keys ?? []).map(column);
  const results = make(values, (spec, windowed) => call("window", [windowed, ...keys], spec));
  const unlessMissing = (result: Expression, key: Expression): Expression =>
    call("where", [call("isna", [key]), literal(null), result]);
  return grouping?.dropna ? keys.reduce(unlessMissing, results) : results;
}

const plain =
  (spec: WindowSpec): Windowed =>
  (values, over) =>
    over(spec, values);

function shifting(periods: number): WindowSpec {
  return { name: "shift", periods: Math.abs(checkInteger(periods)), isBackward: periods < 0 };
}

function filling(caller: "ffill" | "bfill", options: FillOptions): Windowed {
  const limit = optional(options.limit, (most) => checkCount("limit", most, 1));
  return plain({ name: "fill", limit, isBackward: caller === "bfill" });
}

/** Gives a class the `WindowMethods`, which it declares by an interface of its own name. */
export function defineWindowMethods<Self>(target: { prototype: Self }, apply: Apply<Self>): void {
  for (const name of ["cumsum", "cumprod", "cummax", "cummin"] as const) {
    defineMethods(target, {
      [name]({ skipna = true }: SkipOptions = {}) {
        if (skipna) return apply(this, plain({ name }));
        return apply(this, (values, over) => {
          const missingSoFar = over({ name: "cumsum" }, call("isna", [values]));
          return call("where", [call("gt", [missingSoFar, literal(0)]), literal(null), over({ name }, values)]);
        });
      },
    });
  }
  defineMethods(target, {
    shift(periods = 1, { fillValue = null }: ShiftOptions = {}) {
      const spec = shifting(periods);
      if (fillValue === null) return apply(this, plain(spec));
      // A value that was missing before it moved stays so.
      return apply(this, (values, over) =>
        call("where", [call("isna", [over(spec, literal(1))]), literal(fillValue), over(spec, values)]),
      );
    },
    diff(periods = 1) {
      const spec = shifting(periods);
      return apply(this, (values, over) => call("difference", [values, over(spec, values)]));
    },
    ffill(options = {}) {
      return apply(this, filling("ffill", options));
    },
    bfill(options = {}) {
      return apply(this, filling("bfill", options));
    },
    rolling(size: number, options: { readonly minPeriods?: number } = {}) {
      const { minPeriods = checkCount("The window's size", size, 1) } = options;
      checkArgument(
        minPeriods,
        checkCount("minPeriods", minPeriods) <= checkCount("The window's size", size, 1),
        `minPeriods of at most ${size}`,
      );
      return new Rolling({ size, minPeriods }, (make) => apply(this, make));
    },
  });
}

export function defineGroupWindowMethods<Self>(target: { prototype: Self }, apply: Apply<Self>): void {
  defineWindowMethods(target, apply);
  defineMethods(target, {
    cumcount(options: { readonly ascending?: boolean } = {}) {
      const spec: WindowSpec = { name: "cumsum", isBackward: options.ascending === false };
      return apply(this, (_, over) => call("sub", [over(spec, literal(1)), literal(1)]));
    },
    rank(options: Partial<Ranking> = {}) {
      const { method = "average", ascending = true, pct = false } = options;
      return apply(this, plain({ name: "rank", method, ascending, pct }));
    },
  });
}

/** Windows that await a reduction. Each gives float64, and leaves out missing values. */
export class Rolling<Self> {
  /** @internal */
  constructor(
    /** @internal */ private readonly extent: Pick<RollingSpec, "size" | "minPeriods">,
    /** @internal */ private readonly apply: (make: Windowed) => Self,
  ) {}

  count(): Self {
    return this.apply(this.reduced("count"));
  }

  sum(): Self {
    return this.apply(this.reduced("sum"));
  }

  mean(): Self {
    return this.apply(this.reduced("mean"));
  }

  min(): Self {
    return this.apply(this.reduced("min"));
  }

  max(): Self {
    return this.apply(this.reduced("max"));
  }

  var(options: SpreadOptions = {}): Self {
    return this.apply(this.variance(options));
  }

  std(options: SpreadOptions = {}): Self {
    const variance = this.variance(options);
    return this.apply((values, over) => call("sqrt", [variance(values, over)]));
  }

  median(): Self {
    return this.quantile(0.5);
  }

  quantile(q: number): Self {
    return this.apply(this.reduced("quantile", checkShare(q)));
  }

  /** @internal */
  private variance(options: SpreadOptions): Windowed {
    return this.reduced("var", checkCount("ddof", options.ddof ?? 1));
  }

  /** @internal */
  private reduced(reduction: RollingSpec["reduction"], parameter?: number): Windowed {
    return plain({ name: "rolling", reduction, ...this.extent, parameter });
  }
}
