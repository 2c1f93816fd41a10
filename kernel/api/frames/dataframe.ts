import { checkOptions, DaskError } from "../../base/errors.ts";
import { aggregate, checkName, column } from "../../frame/formula/formula.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import { getPartition } from "../../frame/nodes/partitions.ts";
import { assign, drop, filter, rename, resetIndex, select, withoutUnnamedIndex } from "../../frame/reshape.ts";
import { columnNames, dtypesOf } from "../../frame/schema.ts";
import { type ParquetWriteOptions, WriteParquet } from "../../io/parquet/write.ts";
import { type ComputeOptions, perform } from "../compute.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import type { ColumnExpression, ColumnOperand } from "./column-expression.ts";
import type { AnyRow, AnyValue, ColumnValues, Frame } from "./frame.ts";
import { FrameCollection } from "./frame-collection.ts";
import { GroupBy, type GroupByOptions } from "./groupby.ts";
import { defineFrameJoinMethods, type FrameJoinMethods } from "./join-methods.ts";
import { defineFrameGroupMethods, type FrameGroupMethods } from "./group-methods.ts";
import { defineFrameReshapeMethods, type FrameReshapeMethods } from "./reshape-methods.ts";
import { defineReducers, type Reducer, type Reducers } from "./reducers.ts";
import { Reduction } from "./reduction.ts";
import { columnSourceOf, Series } from "./series.ts";

type Name<Row> = keyof Row & string;

/** What `assign` takes for a column. */
export type Assignment<Row> = ColumnOperand | Series | ((row: Row) => unknown);

export interface DataFrame<Row>
  extends FrameReshapeMethods<Row>, FrameGroupMethods<Row>, FrameJoinMethods<Row>, Reducers<Reduction<ColumnValues>> {}

/** A lazy table, cut by rows into partitions. */
export class DataFrame<Row = AnyRow> extends FrameCollection<Frame<Row>> {
  static {
    defineFrameJoinMethods(this);
    defineFrameGroupMethods(this);
    defineFrameReshapeMethods(this);
    defineReducers(this);
  }

  /** @internal */
  protected readonly title = "DataFrame";

  /** @internal */
  protected readonly assembledBy = FRAME_ASSEMBLIES.frame;

  get columns(): string[] {
    return columnNames(this.expr.schema);
  }

  /** Each column's type. That of a CSV column is a guess, and that of a function's results unknown, until computed. */
  get dtypes(): Record<string, string> {
    return dtypesOf(this.current.schema);
  }

  get npartitions(): number {
    return this.expr.npartitions;
  }

  /** The number of rows. */
  len(): Reduction<number> {
    return Reduction.of(this.expr, [["len", aggregate("size", [])]], "scalar");
  }

  /** Reads on until it has `n` rows. */
  head(n = 5, options?: ComputeOptions): Promise<Frame<Row>> {
    return this.firstRows(n, options);
  }

  getPartition(index: number): DataFrame<Row> {
    return new DataFrame(getPartition(this.expr, index));
  }

  col<Column extends Name<Row>>(name: Column): Series<Row[Column]> {
    return new Series({ frame: this.expr, formula: column(name) }, name);
  }

  select<Column extends Name<Row>>(names: Column | readonly Column[]): DataFrame<Pick<Row, Column>> {
    return new DataFrame(select(this.expr, listOf(names)));
  }

  drop<Column extends Name<Row>>(names: Column | readonly Column[]): DataFrame<Omit<Row, Column>> {
    return new DataFrame(drop(this.expr, listOf(names)));
  }

  /** Takes old names to new ones. */
  rename(names: Readonly<Partial<Record<Name<Row>, string>>>): DataFrame {
    return new DataFrame(rename(this.expr, new Map(Object.entries(names as Record<string, string>))));
  }

  /** Adds or replaces columns. An expression or function may use the entries before it. */
  assign<Column extends string>(
    columns: Record<Column, Assignment<Row>>,
  ): DataFrame<Omit<Row, Column> & Record<Column, AnyValue>> {
    const entries = Object.entries(columns).map(([name, value]) => [name, columnSourceOf(value)] as const);
    return new DataFrame(assign(this.expr, entries));
  }

  /** Keeps the rows for which the condition is true. */
  filter(condition: ColumnExpression | Series | ((row: Row) => unknown)): DataFrame<Row> {
    if (typeof condition === "boolean") {
      throw new DaskError('filter got a plain boolean. Compare with methods, as in col("x").gt(0), not with > or ===.');
    }
    return new DataFrame(filter(this.expr, columnSourceOf(condition)));
  }

  /** Makes columns of the index levels, or drops them. */
  resetIndex(options: { readonly drop?: boolean } = {}): DataFrame {
    checkOptions("resetIndex", options, ["drop"]);
    return new DataFrame(resetIndex(this.expr, options.drop ?? false));
  }

  groupby(keys: Name<Row> | readonly Name<Row>[], options: GroupByOptions = {}): GroupBy {
    checkOptions("groupby", options, ["sort", "dropna"]);
    const { sort = true, dropna = false } = options;
    if (listOf(keys).length === 0) throw new DaskError("groupby needs at least one key.");
    return new GroupBy(this.expr, { keys: listOf(keys), sort, dropna });
  }

  /** Writes a folder with a file for each partition, or one file if the path ends in `.parquet`. */
  async toParquet(path: string, options: ParquetWriteOptions & ComputeOptions = {}): Promise<void> {
    const { scheduler, numWorkers, signal, ...own } = options;
    await perform(new WriteParquet(withoutUnnamedIndex(this.expr), path, own), { scheduler, numWorkers, signal });
  }

  /** @internal */
  reduce(reducer: Reducer): Reduction<ColumnValues> {
    return Reduction.of(
      this.expr,
      this.columns.map((name) => [name, reducer(column(name))]),
      "row",
    );
  }

  /** @internal */
  protected over(expr: FrameExpr): DataFrame<Row> {
    return new DataFrame(expr);
  }
}

function listOf(names: string | readonly string[]): string[] {
  return [names].flat().map(checkName);
}
