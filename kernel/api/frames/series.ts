import { checkOptions } from "../../base/errors.ts";
import { type ColumnSource, type FrameColumn, resolve } from "../../frame/align.ts";
import { aggregate, call, column, type FunctionName } from "../../frame/formula/formula.ts";
import { type CastTarget, castTargetType } from "../../frame/formula/functions.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import type { RowFunction } from "../../frame/nodes/map-rows.ts";
import { mapValues, withColumns } from "../../frame/reshape.ts";
import { columnNames, dtypesOf, indexNames } from "../../frame/schema.ts";
import type { ComputeOptions } from "../compute.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import { type ColumnOperand, formulaOf } from "./column-expression.ts";
import { type ColumnMethods, defineColumnMethods } from "./column-methods.ts";
import { DataFrame } from "./dataframe.ts";
import type { AnyValue, ComputedSeries } from "./frame.ts";
import { FrameCollection } from "./frame-collection.ts";
import { defineSeriesJoinMethods, type SeriesJoinMethods } from "./join-methods.ts";
import { defineSeriesGroupMethods, type SeriesGroupMethods } from "./group-methods.ts";
import { defineSeriesReshapeMethods, type SeriesReshapeMethods } from "./reshape-methods.ts";
import { defineReducers, type Reducer, type Reducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";

export interface Series<Value>
  extends
    SeriesReshapeMethods<Value>,
    SeriesGroupMethods<Value>,
    SeriesJoinMethods<Value>,
    ColumnMethods<Series | ColumnOperand, Series>,
    Reducers<Reduction<AnyValue>> {}

/** A lazy column of a frame. */
export class Series<Value = AnyValue> extends FrameCollection<ComputedSeries<Value>> {
  static {
    defineColumnMethods(this);
    defineSeriesJoinMethods(this);
    defineSeriesGroupMethods(this);
    defineSeriesReshapeMethods(this);
    defineReducers(this);
  }

  /** @internal */
  protected readonly title = "Series";

  /** @internal */
  protected readonly assembledBy = FRAME_ASSEMBLIES.series;

  /** @internal */
  constructor(
    /** @internal */ readonly source: FrameColumn,
    readonly name: string,
  ) {
    const isIndexLevel = indexNames(source.frame.schema).includes(name);
    super(withColumns(source.frame, [[isIndexLevel ? `${name}_values` : name, source.formula]]));
  }

  /**
   * The only column of a frame.
   * @internal
   */
  static of<Value>(frame: FrameExpr): Series<Value> {
    const [name] = columnNames(frame.schema);
    return new Series({ frame, formula: column(name) }, name);
  }

  get dtype(): string {
    return Object.values(dtypesOf(this.current.schema))[0];
  }

  get npartitions(): number {
    return this.expr.npartitions;
  }

  /** The number of rows, missing values included. */
  len(): Reduction<number> {
    return Reduction.of(this.source.frame, [["len", aggregate("size", [])]], "scalar");
  }

  /** Reads on until it has `n` rows. */
  head(n = 5, options?: ComputeOptions): Promise<ComputedSeries<Value>> {
    return this.firstRows(n, options);
  }

  /** Applies a function to each value, missing ones included. Its numbers are `float64` unless `dtype` says otherwise. */
  map<Mapped>(fn: (value: Value) => Mapped, options: { readonly dtype?: CastTarget } = {}): Series<Mapped> {
    checkOptions("map", options, ["dtype"]);
    return new Series(mapValues(this.source, { fn, type: options.dtype && castTargetType(options.dtype) }), this.name);
  }

  toFrame(): DataFrame {
    return new DataFrame(this.expr);
  }

  /** @internal */
  applyOperator(name: FunctionName, operands: readonly unknown[], option?: unknown): Series {
    let { frame } = this.source;
    const args = operands.map((operand) => {
      const resolved = resolve(frame, operand instanceof Series ? operand.source : formulaOf(operand), false);
      frame = resolved.frame;
      return resolved.formula;
    });
    return new Series({ frame, formula: call(name, args, option) }, this.name);
  }

  /** @internal */
  reduce(reducer: Reducer): Reduction<AnyValue> {
    return Reduction.of(this.source.frame, [[this.name, reducer(this.source.formula)]], "scalar");
  }

  /** @internal */
  protected over(expr: FrameExpr): Series<Value> {
    return Series.of(expr);
  }
}

/** @internal */
export function columnSourceOf(value: unknown): ColumnSource {
  if (typeof value === "function") return { fn: value as RowFunction["fn"] };
  return value instanceof Series ? value.source : formulaOf(value);
}
