import { DaskError } from "../../base/errors.ts";
import { unique, valueCounts, type ValueCountsOptions } from "../../frame/exec/aggregate/distinct.ts";
import { MapPartitions, type TableFunction } from "../../frame/exec/functions/map-partitions.ts";
import { ReturnedSchema, type SchemaOptions } from "../../frame/exec/functions/returned.ts";
import type { Expression } from "../../frame/expr/expression.ts";
import { type CastTarget, castTargetType } from "../../frame/expr/functions.ts";
import { type ColumnSource, derive, type FrameColumn, resolve } from "../../frame/plan/align.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import type { RowFunction } from "../../frame/plan/map-rows.ts";
import { Project, unchanged } from "../../frame/plan/project.ts";
import { indexNames } from "../../frame/plan/schema.ts";
import { defineMethods } from "../methods.ts";
import type { ColumnExpression } from "./column-expression.ts";
import { DataFrame } from "./dataframe.ts";
import { lazy } from "./eager.ts";
import { ComputedSeries, Frame } from "./frame.ts";
import { ColumnGroupBy, type GroupByOptions, groupingOf } from "./groupby.ts";
import { definePairReducers, type PairReducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";
import { type ColumnResampler, type ResampleOptions, Resampler } from "./resampler.ts";
import { columnSourceOf, Series } from "./series.ts";

export interface FrameGroupMethods<Row> {
  /** A series of what a function makes of each row. Its numbers are `float64` unless `dtype` says otherwise. */
  apply<Value>(fn: (row: Row) => Value, options?: { readonly dtype?: CastTarget }): Series<Value>;
  /** Calls a function on each partition and its number. It returns a frame, records or columns, and may be `async`. */
  mapPartitions<Part = Frame<Row>>(fn: (partition: Part, index: number) => unknown, options?: SchemaOptions): DataFrame;
  /** Groups rows by bins of their time index, such as "30min", "1d", "1w" or "1mo". */
  resample(rule: string, options?: ResampleOptions): Resampler;
}

export interface SeriesGroupMethods<Value> extends PairReducers<
  Series | ComputedSeries | ColumnExpression,
  Reduction<number>
> {
  /** The same as `map`. */
  apply<Mapped>(fn: (value: Value) => Mapped, options?: { readonly dtype?: CastTarget }): Series<Mapped>;
  /** Calls a function on each partition and its number. It returns a series or a list, and may be `async`. */
  mapPartitions<Part = ComputedSeries<Value>>(fn: (partition: Part, index: number) => unknown): Series;
  /** The values by those of another series. */
  groupby(by: Series | ComputedSeries, options?: GroupByOptions): ColumnGroupBy;
  /** Groups values by bins of their time index, such as "30min", "1d", "1w" or "1mo". */
  resample(rule: string): ColumnResampler;
  /** The distinct values, as they first appear. */
  unique(): Series<Value>;
  /** How often each value occurs, the commonest first. */
  valueCounts(options?: ValueCountsOptions): Series<number>;
}

function mapPartitions(input: FrameExpr, user: TableFunction, { schema }: SchemaOptions): FrameExpr {
  return new MapPartitions(input, user, new ReturnedSchema(schema));
}

export function defineFrameGroupMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    apply(fn: RowFunction["fn"], options: { readonly dtype?: CastTarget } = {}): Series {
      const mapping = { fn, type: options.dtype && castTargetType(options.dtype) };
      return new Series(
        derive(this.expr, [], (frame) => resolve(frame, mapping)),
        "value",
      );
    },
    mapPartitions(fn: TableFunction["fn"], options: SchemaOptions = {}): DataFrame {
      return new DataFrame(mapPartitions(this.expr, { fn, Table: Frame }, options));
    },
    resample(rule: string, options: ResampleOptions = {}): Resampler {
      return new Resampler(this.expr, rule, options);
    },
  });
}

/** Builds on the series as a frame of one column, with no index. */
function onValues({ source, name }: Series, build: (frame: FrameExpr) => FrameExpr): FrameExpr {
  return whenKnown([source.frame], (frame) => build(new Project(frame, [[name, source.expression]], 0)));
}

export function defineSeriesGroupMethods(target: { prototype: Series }): void {
  definePairReducers(target, ({ source, name }, other, reducer) => {
    const [frame, x, y] = sideBySide(source, columnSourceOf(other));
    return Reduction.of(frame, [[name, reducer(x, y)]], "scalar");
  });
  defineMethods(target, {
    apply(fn: (value: unknown) => unknown, options?: { readonly dtype?: CastTarget }): Series {
      return this.map(fn, options);
    },
    mapPartitions(fn: TableFunction["fn"]): Series {
      return Series.of(mapPartitions(this.expr, { fn, Table: ComputedSeries }, {}), this.name);
    },
    groupby(by: unknown, options: GroupByOptions = {}): ColumnGroupBy {
      const keys = lazy(by);
      if (!(keys instanceof Series)) throw new DaskError("A series is grouped by another series.");
      const name = keys.name === this.name ? `${this.name}_values` : this.name;
      const [frame, values, labels] = sideBySide(this.source, keys.source);
      const columns = [
        [keys.name, labels],
        [name, values],
      ] as const;
      const both = whenKnown([frame], (known) => {
        const index = indexNames(known.schema).filter((level) => level !== keys.name && level !== name);
        return new Project(known, [...index.map(unchanged), ...columns], index.length);
      });
      return new ColumnGroupBy(both, groupingOf([keys.name], options), name);
    },
    resample(rule: string): ColumnResampler {
      return new Resampler(this.expr, rule, {}).col(this.name);
    },
    unique(): Series {
      return Series.of(
        onValues(this, (frame) => unique(frame, this.name)),
        this.name,
      );
    },
    valueCounts(options: ValueCountsOptions = {}): Series<number> {
      if (options.sort === false && options.ascending)
        throw new DaskError("valueCounts cannot be both ascending and without a sort.");
      return Series.of(
        onValues(this, (frame) => valueCounts(frame, this.name, options)),
        options.normalize ? "proportion" : "count",
      );
    },
  });
}

/** A frame that has both columns, with the rows of the first. */
function sideBySide(own: FrameColumn, other: ColumnSource): [FrameExpr, Expression, Expression] {
  const { frame, expression } = derive(own.frame, [other], (known, [source]) => resolve(known, source));
  return [frame, own.expression, expression];
}
