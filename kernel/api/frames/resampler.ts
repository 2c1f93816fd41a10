import { binned } from "../../frame/exec/aggregate/resample.ts";
import type { AggregateName } from "../../frame/expr/expression.ts";
import { whenTyped } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import type { DataFrame } from "./dataframe.ts";
import { type Aggregations, type ColumnGroupBy, GroupBy, type ReductionName } from "./groupby.ts";
import { defineReducers, type Reducer, type Reducers } from "./reducers.ts";
import type { Series } from "./series.ts";

export interface ResampleOptions {
  /** The column of times. Unless given, they are the index. */
  readonly on?: string;
}

export interface Resampler extends Reducers<DataFrame> {}

/** A frame's rows by bins of time. Every bin from the first to the last gives a row, even if it is empty. */
export class Resampler {
  static {
    defineReducers(this);
  }

  readonly #groups: GroupBy;

  /** @internal */
  constructor(frame: FrameExpr, rule: string, options: ResampleOptions) {
    const rows = whenTyped([frame], (known) => binned(known, { rule, on: options.on }));
    this.#groups = new GroupBy(rows, { keys: [], sort: true, dropna: true }, rule);
  }

  /** Takes what a group-by's `agg` does. */
  agg(aggregations: Aggregations): DataFrame {
    return this.#groups.agg(aggregations);
  }

  size(): Series<number> {
    return this.#groups.size();
  }

  col(name: string): ColumnResampler {
    return new ColumnResampler(this.#groups.col(name));
  }

  /** @internal */
  reduce(reducer: Reducer): DataFrame {
    return this.#groups.reduce(reducer);
  }
}

export interface ColumnResampler extends Reducers<Series> {}

/** One column of a frame, by bins of time. */
export class ColumnResampler {
  static {
    defineReducers(this);
  }

  readonly #groups: ColumnGroupBy;

  /** @internal */
  constructor(groups: ColumnGroupBy) {
    this.#groups = groups;
  }

  /** A column for each reduction, named after it. */
  agg(reductions: ReductionName | readonly ReductionName[]): DataFrame {
    return this.#groups.agg(reductions);
  }

  size(): Series<number> {
    return this.#groups.size();
  }

  /** @internal */
  reduce(reducer: Reducer, reduction: AggregateName): Series {
    return this.#groups.reduce(reducer, reduction);
  }
}
