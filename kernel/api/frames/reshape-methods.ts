import { checkCount, DaskError } from "../../base/errors.ts";
import { call, column, type Expression, type Literal, literal } from "../../frame/expr/expression.ts";
import type { CastTarget } from "../../frame/expr/functions.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { assign } from "../../frame/plan/reshape.ts";
import { dropna, type DropnaOptions, fillAll, mapColumns, roundAll } from "../../frame/plan/reshape/columnwise.ts";
import { describe } from "../../frame/plan/reshape/describe.ts";
import { Explode } from "../../frame/plan/reshape/explode.ts";
import { melt } from "../../frame/plan/reshape/melt.ts";
import { type Pivoting, pivotTable } from "../../frame/plan/reshape/pivot.ts";
import { Unnest } from "../../frame/plan/reshape/unnest.ts";
import { columnNames } from "../../frame/plan/schema.ts";
import { Decimal } from "../../values/decimal.ts";
import { defineMethods } from "../methods.ts";
import { checkArgument, checkInteger, checkShare, listOf, optional } from "./arguments.ts";
import { type ColumnOperand, expressionOf } from "./column-expression.ts";
import { DataFrame } from "./dataframe.ts";
import type { AnyRow, AnyValue } from "./frame.ts";
import { Series } from "./series.ts";
import { defineWindowMethods, windowExpression, type WindowMethods } from "./window-methods.ts";

type Name<Row> = keyof Row & string;
type Names<Row> = Name<Row> | readonly Name<Row>[];

export interface MeltOptions<Row> {
  /** The columns that each row keeps. */
  readonly idVars?: Names<Row>;
  /** The columns to stack. By default, all the others. */
  readonly valueVars?: Names<Row>;
  readonly varName?: string;
  readonly valueName?: string;
}

export interface PivotOptions<Row> {
  readonly index: Names<Row>;
  /** Each of this column's values becomes a column. */
  readonly columns: Name<Row>;
  readonly values: Name<Row>;
  /** "mean" unless given. */
  readonly aggfunc?: Pivoting["aggfunc"];
  readonly fillValue?: Literal;
}

export interface DescribeOptions {
  /** From 0 to 1. By default, the quartiles. */
  readonly percentiles?: number | readonly number[];
}

export interface FrameReshapeMethods<Row> extends WindowMethods<DataFrame<Row>> {
  /** Converts every column, or the named ones. */
  astype(types: CastTarget | Partial<Record<Name<Row>, CastTarget>>): DataFrame<Record<keyof Row, AnyValue>>;
  dropna(options?: Omit<DropnaOptions, "subset"> & { readonly subset?: Names<Row> }): DataFrame<Row>;
  /** Fills the named columns, or with one value, every column that can hold it. */
  fillna(value: Literal | Partial<Record<Name<Row>, ColumnOperand>>): DataFrame<Row>;
  isna(): DataFrame<Record<keyof Row, boolean>>;
  notna(): DataFrame<Record<keyof Row, boolean>>;
  /** Rounds the columns of floats and integers. */
  round(decimals?: number): DataFrame<Row>;
  clip(low?: Literal, high?: Literal): DataFrame<Row>;
  /** A row for each item of a column's lists. An empty list gives one row, with a missing value. */
  explode<Column extends Name<Row>>(column: Column): DataFrame<Omit<Row, Column> & Record<Column, AnyValue>>;
  /** Puts a struct's fields in its place, as columns. */
  unnest(column: Name<Row>, options?: { readonly prefix?: string }): DataFrame;
  /** Stacks columns into two: one of their names, and one of their values. */
  melt(options?: MeltOptions<Row>): DataFrame;
  /** Its columns are unknown until it is computed or persisted. */
  pivotTable(options: PivotOptions<Row>): DataFrame;
  /** Statistics of the columns of numbers, or if there is none, of the others. The index names them. */
  describe(options?: DescribeOptions): DataFrame;
}

export interface SeriesReshapeMethods<Value> {
  dropna(): Series<NonNullable<Value>>;
  explode(): Series;
  describe(options?: DescribeOptions): Series;
}

function described(frame: FrameExpr, options: DescribeOptions): FrameExpr {
  return describe(
    frame,
    optional(options.percentiles, (shares) => [shares].flat().map(checkShare)),
  );
}

function mapped({ expr }: DataFrame, make: Parameters<typeof mapColumns>[1]): DataFrame {
  return new DataFrame(mapColumns(expr, make));
}

/** Replaces the columns that an object names, each by an expression of itself and its entry. */
function byName(
  { expr }: DataFrame,
  entries: object,
  make: (values: Expression, entry: unknown) => Expression,
): DataFrame {
  return new DataFrame(
    assign(
      expr,
      Object.entries(entries).map(([name, entry]) => [name, make(column(name), entry)]),
    ),
  );
}

const isByName = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !(value instanceof Date || value instanceof Decimal);

export function defineFrameReshapeMethods(target: { prototype: DataFrame }): void {
  defineWindowMethods(target, (frame, make) => mapped(frame, (values) => windowExpression(make, values)));
  defineMethods(target, {
    astype(types: unknown) {
      const convert = (values: Expression, type: unknown): Expression => call("astype", [values], type);
      return isByName(types) ? byName(this, types, convert) : mapped(this, (values) => convert(values, types));
    },
    dropna(options: Parameters<DataFrame["dropna"]>[0] = {}) {
      if (options.how && options.thresh !== undefined) throw new DaskError("dropna takes how or thresh, not both.");
      const { how = "any" } = options;
      const thresh = optional(options.thresh, (count) => checkCount("thresh", count));
      return new DataFrame(
        dropna(this.expr, { subset: options.subset === undefined ? undefined : listOf(options.subset), how, thresh }),
      );
    },
    fillna(value: unknown) {
      if (!isByName(value)) return new DataFrame(fillAll(this.expr, literal(value)));
      checkArgument(
        value,
        [Object.prototype, null].includes(Object.getPrototypeOf(value) as object),
        "a value, or an object of them by column",
      );
      return byName(this, value, (values, entry) => call("fillna", [values, expressionOf(entry)]));
    },
    isna() {
      return mapped(this, (values) => call("isna", [values]));
    },
    notna() {
      return this.isna().not();
    },
    round(decimals = 0) {
      return new DataFrame(roundAll(this.expr, checkInteger(decimals)));
    },
    clip(low: Literal = null, high: Literal = null) {
      return mapped(this, (values) => call("clip", [values, literal(low), literal(high)]));
    },
    explode(name: string) {
      return new DataFrame(whenKnown([this.expr], (frame) => new Explode(frame, name)));
    },
    unnest(name: string, options: { readonly prefix?: string } = {}) {
      return new DataFrame(whenKnown([this.expr], (frame) => new Unnest(frame, name, options.prefix ?? "")));
    },
    melt(options: MeltOptions<AnyRow> = {}) {
      const { varName = "variable", valueName = "value" } = options;
      const valueVars = options.valueVars === undefined ? undefined : listOf(options.valueVars);
      return new DataFrame(melt(this.expr, { idVars: listOf(options.idVars ?? []), valueVars, varName, valueName }));
    },
    pivotTable(options: PivotOptions<AnyRow>) {
      const { index = [], columns, values, aggfunc = "mean", fillValue = null } = options;
      checkArgument(
        options,
        listOf(index).length > 0 && columns !== undefined && values !== undefined,
        "index, columns and values",
      );
      const table = new DataFrame(pivotTable(this.expr, { index: listOf(index), columns, values, aggfunc }));
      return fillValue === null ? table : mapped(table, (cells) => call("fillna", [cells, literal(fillValue)]));
    },
    describe(options: DescribeOptions = {}) {
      return new DataFrame(described(this.expr, options));
    },
  });
}

export function defineSeriesReshapeMethods(target: { prototype: Series }): void {
  defineMethods(target, {
    dropna() {
      return Series.of(dropna(this.expr, {}), this.name);
    },
    explode() {
      return Series.of(
        whenKnown([this.expr], (frame) => new Explode(frame, columnNames(frame.schema)[0])),
        this.name,
      );
    },
    describe(options: DescribeOptions = {}) {
      return Series.of(described(this.expr, options), this.name);
    },
  });
}
