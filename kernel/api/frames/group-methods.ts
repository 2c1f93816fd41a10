import { checkOptions } from "../../base/errors.ts";
import { type ColumnSource, derive, type FrameColumn, resolve } from "../../frame/align.ts";
import type { Formula } from "../../frame/formula/formula.ts";
import { unique, valueCounts, type ValueCountsOptions } from "../../frame/grouping/distinct.ts";
import { whenKnown } from "../../frame/nodes/deferred.ts";
import { Project } from "../../frame/nodes/project.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import { defineMethods } from "../methods.ts";
import type { ColumnExpression } from "./column-expression.ts";
import type { DataFrame } from "./dataframe.ts";
import type { ComputedSeries } from "./frame.ts";
import { definePairReducers, type PairReducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";
import { columnSourceOf, Series } from "./series.ts";

export interface FrameGroupMethods<_Row> {}

export interface SeriesGroupMethods<Value> extends PairReducers<
  Series | ComputedSeries | ColumnExpression,
  Reduction<number>
> {
  /** The distinct values, as they first appear. */
  unique(): Series<Value>;
  /** How often each value occurs, the commonest first. */
  valueCounts(options?: ValueCountsOptions): Series<number>;
}

export function defineFrameGroupMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {});
}

/** Builds on the series as a frame of one column, with no index. */
function onValues({ source, name }: Series, build: (frame: FrameExpr) => FrameExpr): FrameExpr {
  return whenKnown([source.frame], (frame) => build(new Project(frame, [[name, source.formula]], 0)));
}

export function defineSeriesGroupMethods(target: { prototype: Series }): void {
  definePairReducers(target, ({ source, name }, other, reducer) => {
    const [frame, x, y] = sideBySide(source, columnSourceOf(other));
    return Reduction.of(frame, [[name, reducer(x, y)]], "scalar");
  });
  defineMethods(target, {
    unique(): Series {
      return Series.of(
        onValues(this, (frame) => unique(frame, this.name)),
        this.name,
      );
    },
    valueCounts(options: ValueCountsOptions = {}): Series<number> {
      checkOptions("valueCounts", options, ["sort", "ascending", "dropna", "normalize"]);
      return Series.of(
        onValues(this, (frame) => valueCounts(frame, this.name, options)),
        options.normalize ? "proportion" : "count",
      );
    },
  });
}

/** A frame that has both columns, with the rows of the first. */
function sideBySide(own: FrameColumn, other: ColumnSource): [FrameExpr, Formula, Formula] {
  const { frame, formula } = derive(own.frame, [other], (known, [source]) => resolve(known, source));
  return [frame, own.formula, formula];
}
