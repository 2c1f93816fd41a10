import { aggregate, call, column, type FunctionName } from "../../frame/expr/expression.ts";
import { type CastTarget, castTargetType } from "../../frame/expr/functions.ts";
import { type ColumnSource, combine, derive, type FrameColumn } from "../../frame/plan/align.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import type { RowFunction } from "../../frame/plan/map-rows.ts";
import { totalMemoryUsage } from "../../frame/plan/memory-usage.ts";
import { mapValues, withColumns } from "../../frame/plan/reshape.ts";
import { columnNames, dtypesOf, hasKnownColumns, indexNames } from "../../frame/plan/schema.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import { type ColumnOperand, expressionOf } from "./column-expression.ts";
import { type ColumnMethods, defineColumnMethods } from "./column-methods.ts";
import { DataFrame } from "./dataframe.ts";
import { lazy } from "./eager.ts";
import type { AnyValue, ComputedSeries } from "./frame.ts";
import { Partitioned } from "./partitioned.ts";
import { defineSeriesJoinMethods, type SeriesJoinMethods } from "./join-methods.ts";
import { defineSeriesGroupMethods, type SeriesGroupMethods } from "./group-methods.ts";
import { defineSeriesReshapeMethods, type SeriesReshapeMethods } from "./reshape-methods.ts";
import { defineReducers, type Reducer, type Reducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";
import { type Windowed, windowExpression } from "./window-methods.ts";

export interface Series<Value>
  extends
    SeriesReshapeMethods<Value>,
    SeriesGroupMethods<Value>,
    SeriesJoinMethods<Value>,
    ColumnMethods<Series | ComputedSeries | ColumnOperand, Series>,
    Reducers<Reduction<AnyValue>> {}

/** These fill in their own series, so they keep its labels. Other functions take the labels of both sides. */
const KEEP_LABELS: readonly string[] = ["fillna", "where", "clip"];

/** A lazy column of a frame. */
export class Series<Value = AnyValue> extends Partitioned<ComputedSeries<Value>, Value> {
  static {
    defineColumnMethods(this);
    defineSeriesJoinMethods(this);
    defineSeriesGroupMethods(this);
    defineSeriesReshapeMethods(this);
    defineReducers(this);
  }

  /** @internal */
  protected readonly isSeries = true;

  /** @internal */
  protected readonly title = "Series";

  /** @internal */
  protected readonly assembledBy = FRAME_ASSEMBLIES.series;

  /** @internal */
  constructor(
    /** @internal */ readonly source: FrameColumn,
    readonly name: string,
    expr = whenKnown([source.frame], (frame) => {
      const isIndexLevel = indexNames(frame.schema).includes(name);
      return withColumns(frame, [[isIndexLevel ? `${name}_values` : name, source.expression]]);
    }),
  ) {
    super(expr);
  }

  /**
   * The only column of a frame.
   * @param name What to call it while the frame's columns are unknown.
   * @internal
   */
  static of<Value>(frame: FrameExpr, name = ""): Series<Value> {
    const source = derive(frame, [], (known) => ({ frame: known, expression: column(columnNames(known.schema)[0]) }));
    return new Series(source, hasKnownColumns(frame.schema) ? columnNames(frame.schema)[0] : name, frame);
  }

  get dtype(): string {
    return Object.values(dtypesOf(this.current.schema))[0] ?? "unknown";
  }

  /** The number of rows, missing values included. */
  len(): Reduction<number> {
    return Reduction.of(this.source.frame, [["len", aggregate("size", [])]], "scalar");
  }

  /** The bytes that its values and labels take in memory. */
  memoryUsage(): Reduction<number> {
    return new Reduction(totalMemoryUsage(this.expr), "bytes");
  }

  /** The same values under another name. */
  rename(name: string): Series<Value> {
    return new Series(this.source, name);
  }

  /** A frame of the index levels and the values. */
  resetIndex(): DataFrame {
    return this.toFrame().resetIndex();
  }

  /** Applies a function to each value, missing ones included. Its numbers are `float64` unless `dtype` says otherwise. */
  map<Mapped>(fn: (value: Value) => Mapped, options: { readonly dtype?: CastTarget } = {}): Series<Mapped> {
    return new Series(mapValues(this.source, { fn, type: options.dtype && castTargetType(options.dtype) }), this.name);
  }

  toFrame(): DataFrame {
    return new DataFrame(this.expr);
  }

  /** @internal */
  applyOperator(name: FunctionName, operands: readonly unknown[], option?: unknown): Series {
    const sources = operands
      .map(lazy)
      .map((operand) => (operand instanceof Series ? operand.source : expressionOf(operand)));
    const how = KEEP_LABELS.includes(name) ? "left" : "outer";
    return new Series(
      combine(this.source.frame, sources, (args) => call(name, args, option), how),
      this.name,
    );
  }

  /** @internal */
  applyWindow(make: Windowed): Series {
    const { source } = this;
    return new Series(
      combine(source.frame, [source], ([values]) => windowExpression(make, values), "left"),
      this.name,
    );
  }

  /** @internal */
  reduce(reducer: Reducer): Reduction<AnyValue> {
    return Reduction.of(this.source.frame, [[this.name, reducer(this.source.expression)]], "scalar");
  }

  /** @internal */
  protected over(expr: FrameExpr): Series<Value> {
    return Series.of(expr, this.name);
  }
}

/** @internal */
export function columnSourceOf(value: unknown): ColumnSource {
  if (typeof value === "function") return { fn: value as RowFunction["fn"] };
  const operand = lazy(value);
  return operand instanceof Series ? operand.source : expressionOf(operand);
}
