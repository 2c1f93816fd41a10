import { DaskError } from "../../base/errors.ts";
import { STANDS_FOR_VALUES } from "../../base/opaque.ts";
import { aggregate, column } from "../../frame/expr/expression.ts";
import { whenKnown, withKnownColumns } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { setIndex, type SetIndexOptions } from "../../frame/plan/index/set-index.ts";
import { memoryUsage } from "../../frame/plan/memory-usage.ts";
import { type FrameOperand, operate } from "../../frame/plan/operate.ts";
import { assign, drop, filter, rename, resetIndex, select } from "../../frame/plan/reshape.ts";
import { columnNames, dtypesOf, hasKnownColumns, isAllBool } from "../../frame/plan/schema.ts";
import { type CsvMethods, defineCsvMethods } from "../files/csv.ts";
import { type ArrowMethods, defineArrowMethods } from "../files/arrow.ts";
import { defineParquetMethods, type ParquetMethods } from "../files/parquet.ts";
import { defineOperators, type Operator, type Operators } from "../operators.ts";
import { listOf } from "./arguments.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import { type ColumnExpression, type ColumnOperand, expressionOf } from "./column-expression.ts";
import { lazy } from "./eager.ts";
import type { AnyRow, AnyValue, ColumnValues, ComputedSeries, Frame } from "./frame.ts";
import { Partitioned } from "./partitioned.ts";
import { GroupBy, type GroupByOptions, groupingOf } from "./groupby.ts";
import { defineFrameJoinMethods, type FrameJoinMethods } from "./join-methods.ts";
import { defineFrameGroupMethods, type FrameGroupMethods } from "./group-methods.ts";
import { defineFrameReshapeMethods, type FrameReshapeMethods } from "./reshape-methods.ts";
import { defineReducers, type Reducer, type Reducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";
import { columnSourceOf, Series } from "./series.ts";

type Name<Row> = keyof Row & string;

/** What `assign` takes for a column. */
export type Assignment<Row> = ColumnOperand | Series | ComputedSeries | ((row: Row) => unknown);

type Assigned<Value> = Value extends (row: never) => infer Result
  ? Result
  : Value extends Series<infer Item> | ComputedSeries<infer Item>
    ? Item
    : Value extends string
      ? string
      : Value extends number
        ? number
        : AnyValue;

type Renamed<Row, Names> = {
  [Key in keyof Row as Key extends keyof Names ? Names[Key] & string : Key]: Row[Key];
};

/** Frames are matched by column and label, and a frame's reduction by column. Anything else goes to every column. */
type FrameOperators = Operators<ColumnOperand | DataFrame<AnyValue> | Frame<AnyValue> | ColumnValues, DataFrame>;

export interface DataFrame<Row>
  extends
    FrameOperators,
    FrameReshapeMethods<Row>,
    FrameGroupMethods<Row>,
    FrameJoinMethods<Row>,
    CsvMethods,
    ArrowMethods,
    ParquetMethods,
    Reducers<Reduction<ColumnValues>> {}

/** A lazy table, cut by rows into partitions. */
export class DataFrame<Row = AnyRow> extends Partitioned<Frame<Row>, Row> {
  static {
    defineFrameJoinMethods(this);
    defineFrameGroupMethods(this);
    defineFrameReshapeMethods(this);
    defineCsvMethods(this);
    defineArrowMethods(this);
    defineParquetMethods(this);
    defineReducers(this);
    defineOperators(this);
  }

  /** @internal */
  protected readonly isSeries = false;

  /** @internal */
  protected readonly title = "DataFrame";

  /** @internal */
  protected readonly assembledBy = FRAME_ASSEMBLIES.frame;

  get columns(): string[] {
    return columnNames((hasKnownColumns(this.expr.schema) ? this.expr : withKnownColumns(this.current)).schema);
  }

  /** Each column's type. That of a CSV column is a guess, and that of a function's results unknown, until computed. */
  get dtypes(): Record<string, string> {
    return dtypesOf(this.current.schema);
  }

  /** The number of rows. */
  len(): Reduction<number> {
    return Reduction.of(this.expr, [["len", aggregate("size", [])]], "scalar");
  }

  /** The bytes that the index and each column take in memory. */
  memoryUsage(): Reduction<ColumnValues<number>> {
    return new Reduction(memoryUsage(this.expr), undefined);
  }

  col<Column extends Name<Row>>(name: Column): Series<Row[Column]> {
    return new Series({ frame: this.expr, expression: column(name) }, name);
  }

  select<Column extends Name<Row>>(names: Column | readonly Column[]): DataFrame<Pick<Row, Column>> {
    return new DataFrame(select(this.expr, listOf(names)));
  }

  drop<Column extends Name<Row>>(names: Column | readonly Column[]): DataFrame<Omit<Row, Column>> {
    return new DataFrame(drop(this.expr, listOf(names)));
  }

  /** Takes old names to new ones. */
  rename<const Names extends Partial<Record<Name<Row>, string>>>(
    names: Names & Record<Exclude<keyof Names, keyof Row>, never>,
  ): DataFrame<Renamed<Row, Names>> {
    return new DataFrame(rename(this.expr, new Map(Object.entries(names as Record<string, string>))));
  }

  /** Adds or replaces columns. An expression or function may use the entries before it. */
  assign<Columns extends Record<string, Assignment<Row>>>(
    columns: Columns,
  ): DataFrame<Omit<Row, keyof Columns> & { [Key in keyof Columns]: Assigned<Columns[Key]> }> {
    const entries = Object.entries(columns).map(([name, value]) => [name, columnSourceOf(value)] as const);
    return new DataFrame(assign(this.expr, entries));
  }

  /** Keeps the rows for which the condition is true. */
  filter(condition: ColumnExpression | Series | ComputedSeries | ((row: Row) => unknown)): DataFrame<Row> {
    if (typeof condition === "boolean") {
      throw new DaskError('filter got a plain boolean. Compare with methods, as in col("x").gt(0), not with > or ===.');
    }
    return new DataFrame(filter(this.expr, columnSourceOf(condition)));
  }

  /** Makes a column the index, in place of the old one, and sorts the rows by it. Several columns make several levels. */
  setIndex(names: Name<Row> | readonly Name<Row>[], options: SetIndexOptions = {}): DataFrame<Row> {
    return new DataFrame(setIndex(this.expr, listOf(names), options));
  }

  /** Makes columns of the index levels, or drops them. */
  resetIndex(options: { readonly drop?: boolean } = {}): DataFrame<Row & { index: AnyValue }> {
    return new DataFrame(resetIndex(this.expr, options.drop ?? false));
  }

  groupby<Key extends Name<Row>>(keys: Key | readonly Key[], options: GroupByOptions = {}): GroupBy<Row, Key> {
    return new GroupBy(this.expr, groupingOf(listOf(keys), options));
  }

  /** @internal */
  reduce(reducer: Reducer): Reduction<ColumnValues> {
    const reduced = (frame: FrameExpr): FrameExpr =>
      Reduction.of(
        frame,
        columnNames(frame.schema).map((name) => [name, reducer(column(name))]),
        "row",
      ).expr;
    return new Reduction(whenKnown([this.expr], reduced), undefined);
  }

  /** @internal */
  applyOperator(op: Operator, [, ...others]: readonly unknown[]): DataFrame {
    return new DataFrame(operate(this.expr, op, ...others.map(frameOperandOf)));
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return isAllBool(this.expr.schema);
  }

  /** @internal */
  protected over(expr: FrameExpr): DataFrame<Row> {
    return new DataFrame(expr);
  }
}

/** @internal */
export function frameOperandOf(value: unknown): FrameOperand {
  const operand = lazy(value);
  if (operand instanceof DataFrame) return { frame: operand.expr, isRow: false };
  if (operand instanceof Reduction && operand.field === undefined) return { frame: operand.expr, isRow: true };
  if (!(operand instanceof Series)) return expressionOf(operand);
  throw new DaskError(
    'A series could stand for a row or for a column here. For a column, assign it and use col("name").',
  );
}
