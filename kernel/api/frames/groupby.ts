import { checkCount, DaskError, unknownName } from "../../base/errors.ts";
import { resampled } from "../../frame/exec/aggregate/resample.ts";
import { bestOfGroups, bestValuesOfGroups, headsOfGroups } from "../../frame/exec/aggregate/top.ts";
import { transformed } from "../../frame/exec/aggregate/transform.ts";
import { applyToGroups } from "../../frame/exec/functions/apply.ts";
import { ReturnedSchema, type SchemaOptions } from "../../frame/exec/functions/returned.ts";
import { transformedBy } from "../../frame/exec/functions/transform-groups.ts";
import { PLAIN_REDUCTIONS, type PlainReduction } from "../../frame/expr/aggregate-name.ts";
import { bindColumn } from "../../frame/expr/bind.ts";
import {
  aggregate,
  type AggregateName,
  column,
  type Expression,
  type NamedExpression,
} from "../../frame/expr/expression.ts";
import { Aggregate, type Grouping } from "../../frame/plan/aggregate.ts";
import { combine, derive, type FrameColumns } from "../../frame/plan/align.ts";
import { withScalars } from "../../frame/plan/broadcast.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { select, withColumns } from "../../frame/plan/reshape.ts";
import { columnNames, hasKnownColumns, UNNAMED } from "../../frame/plan/schema.ts";
import { ColumnExpression } from "./column-expression.ts";
import { DataFrame } from "./dataframe.ts";
import { type AnyRow, type AnyValue, ComputedSeries, Frame } from "./frame.ts";
import { definePairReducers, defineReducers, type PairReducers, type Reducer, type Reducers } from "./reducers.ts";
import { Series } from "./series.ts";
import {
  defineGroupWindowMethods,
  type GroupWindowMethods,
  type Windowed,
  windowExpression,
} from "./window-methods.ts";

export interface GroupByOptions {
  /** Whether groups come in order of their keys, as they do unless this is false. */
  readonly sort?: boolean;
  /** Whether to drop the rows with a missing key. Otherwise they form a group of their own, last. */
  readonly dropna?: boolean;
}

export type ReductionName = PlainReduction | "size";

/** By column: the name of a reduction, or several. By any name: an expression of reduced columns. */
export type Aggregations = Readonly<Record<string, ReductionName | readonly ReductionName[] | ColumnExpression>>;

/** The columns that `agg` gives. */
type AggregatedNames<Spec, Key> = {
  [Name in keyof Spec & string]: Spec[Name] extends readonly (infer Each extends string)[]
    ? `${Name}_${Each}`
    : Spec[Name] extends string
      ? Name extends Key
        ? Name | `${Name}_${Spec[Name]}`
        : Name
      : Name;
}[keyof Spec & string];

const REDUCTION_NAMES: readonly ReductionName[] = [...PLAIN_REDUCTIONS, "size"];

function reduced(reduction: ReductionName, name: string): Expression {
  if (!REDUCTION_NAMES.includes(reduction)) throw unknownName("reduction", reduction, REDUCTION_NAMES);
  return aggregate(reduction, [column(name)]);
}

type SeriesFunction = (values: ComputedSeries, key: AnyValue) => unknown;

function transforms(
  frame: FrameExpr,
  grouping: Grouping,
  names: readonly string[],
  how: ReductionName | ColumnExpression | SeriesFunction,
): FrameColumns {
  if (typeof how === "function") return transformedBy(frame, grouping, names, { fn: how, Table: ComputedSeries });
  return transformed(
    frame,
    grouping,
    names.map((name) => (how instanceof ColumnExpression ? how.expression : reduced(how, name))),
  );
}

/** @internal */
export function groupingOf(keys: readonly string[], options: GroupByOptions): Grouping {
  if (keys.length === 0) throw new DaskError("groupby needs at least one key.");
  return { keys, sort: options.sort ?? true, dropna: options.dropna ?? false };
}

abstract class Grouped {
  /** @internal */
  constructor(
    /** @internal */ protected readonly frame: FrameExpr,
    /** @internal */ protected readonly grouping: Grouping,
    /** @internal */ protected readonly resampleRule?: string,
  ) {
    for (const key of grouping.keys) this.checkColumn(key);
  }

  /** The number of rows in each group, missing values included. */
  size(): Series<number> {
    return Series.of(
      this.aggregated(() => [["size", aggregate("size", [])]]),
      "size",
    );
  }

  /** @internal */
  protected checkColumn(name: string): void {
    if (hasKnownColumns(this.frame.schema)) bindColumn(name, this.frame.schema);
  }

  /** @internal */
  protected aggregated(outputsOf: (frame: FrameExpr) => readonly NamedExpression[]): FrameExpr {
    return whenKnown([this.frame], (frame) => {
      const outputs = outputsOf(frame);
      const expressions = outputs.map(([, expression]) => expression);
      const [rows, rule] = [withScalars(frame, expressions), this.resampleRule];
      return rule === undefined ? new Aggregate(rows, this.grouping, outputs) : resampled(rows, rule, outputs);
    });
  }

  /**
   * A reduced column keeps its name, unless that would be taken twice.
   * @internal
   */
  protected nameOf(name: string, reduction: string, isOneOfSeveral = false): string {
    return isOneOfSeveral || this.grouping.keys.includes(name) ? `${name}_${reduction}` : name;
  }
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- merged declarations must have the same parameters
export interface GroupBy<Row, Key> extends Reducers<DataFrame> {}

/** A frame's rows by key. The keys become the index of every reduction. */
export class GroupBy<Row = AnyRow, Key extends keyof Row = keyof Row> extends Grouped {
  static {
    defineReducers(this);
  }

  /** `{ a: "sum", b: ["mean", "std"], range: col("c").max().sub(col("c").min()) }` gives `a`, `b_mean`, `b_std`, `range`. */
  agg<const Spec extends Aggregations>(
    aggregations: Spec,
  ): DataFrame<Pick<Row, Key> & Record<AggregatedNames<Spec, Key>, AnyValue>> {
    const outputs = Object.entries<Aggregations[string]>(aggregations).flatMap(([name, spec]): NamedExpression[] => {
      if (spec instanceof ColumnExpression) return [[name, spec.expression]];
      return [spec].flat().map((each) => [this.nameOf(name, each, Array.isArray(spec)), reduced(each, name)]);
    });
    return new DataFrame(this.aggregated(() => outputs));
  }

  col(name: keyof Row & string): ColumnGroupBy {
    return new ColumnGroupBy(this.frame, this.grouping, name, this.resampleRule);
  }

  /** The same groups with only these columns. */
  select<Name extends keyof Row & string>(names: readonly Name[]): GroupBy<Pick<Row, Name | Key>, Key> {
    return new GroupBy(select(this.frame, [...new Set([...this.grouping.keys, ...names])]), this.grouping);
  }

  /** The first `n` rows of each group, in the frame's order. */
  head(n = 5): DataFrame<Row> {
    checkCount("The number of rows", n);
    return new DataFrame(whenKnown([this.frame], (frame) => headsOfGroups(frame, this.grouping, n)));
  }

  /** The `n` rows of each group with the largest values of a column, by key and then from the largest down. */
  nlargest(n: number, by: keyof Row & string): DataFrame<Row> {
    return this.#best(n, by, false);
  }

  nsmallest(n: number, by: keyof Row & string): DataFrame<Row> {
    return this.#best(n, by, true);
  }

  /**
   * Calls a function on each group's rows and key. It returns a frame, records, columns, one record or one value. The keys
   * become the index of the result.
   */
  apply<Group = Frame<Row>>(fn: (group: Group, key: AnyValue) => unknown, options: SchemaOptions = {}): DataFrame {
    const user = { fn, Table: Frame };
    const returned = new ReturnedSchema(options.schema, [...this.grouping.keys, UNNAMED]);
    return new DataFrame(whenKnown([this.frame], (frame) => applyToGroups(frame, this.grouping, user, returned)));
  }

  /** Transforms each column but the keys, as `col(name).transform` does. */
  transform(how: ReductionName | SeriesFunction): DataFrame {
    const build = (frame: FrameExpr): FrameExpr => {
      const names = this.#valueNames(frame);
      const { frame: extended, expressions } = transforms(frame, this.grouping, names, how);
      return withColumns(
        extended,
        names.map((name, at) => [name, expressions[at]]),
      );
    };
    return new DataFrame(whenKnown([this.frame], build));
  }

  /** @internal */
  reduce(reducer: Reducer): DataFrame {
    return new DataFrame(
      this.aggregated((frame) => this.#valueNames(frame).map((name) => [name, reducer(column(name))])),
    );
  }

  #valueNames({ schema }: FrameExpr): string[] {
    return columnNames(schema).filter((name) => !this.grouping.keys.includes(name));
  }

  #best(n: number, by: string, ascending: boolean): DataFrame<Row> {
    checkCount("The number of rows", n);
    return new DataFrame(whenKnown([this.frame], (frame) => bestOfGroups(frame, this.grouping, n, { by, ascending })));
  }
}

export interface ColumnGroupBy
  extends Reducers<Series>, PairReducers<string | ColumnExpression, Series>, GroupWindowMethods<Series> {}

/** One column of a frame, by key. */
export class ColumnGroupBy extends Grouped {
  static {
    defineReducers(this);
    defineGroupWindowMethods(this, (self, make) => self.applyWindow(make));
    definePairReducers(this, (self, other, reducer, name) => {
      const expression = other instanceof ColumnExpression ? other.expression : column(other as string);
      return self.reduce((values) => reducer(values, expression), name);
    });
  }

  readonly #name: string;

  /** @internal */
  constructor(frame: FrameExpr, grouping: Grouping, name: string, resampleRule?: string) {
    super(frame, grouping, resampleRule);
    this.checkColumn(name);
    this.#name = name;
  }

  /** @internal */
  applyWindow(make: Windowed): Series {
    const expression = windowExpression(make, column(this.#name), this.grouping);
    return new Series(
      combine(this.frame, [expression], ([values]) => values, "left"),
      this.#name,
    );
  }

  /** A column for each reduction, named after it. */
  agg(reductions: ReductionName | readonly ReductionName[]): DataFrame {
    return new DataFrame(this.aggregated(() => [reductions].flat().map((each) => [each, reduced(each, this.#name)])));
  }

  /** The first `n` values of each group, in the frame's order. */
  head(n = 5): Series {
    return new GroupBy(this.frame, this.grouping).head(n).col(this.#name);
  }

  /** The `n` largest values of each group, indexed by the keys and then by the frame's own named index. */
  nlargest(n = 5): Series {
    return this.#best(n, false);
  }

  nsmallest(n = 5): Series {
    return this.#best(n, true);
  }

  /**
   * For each row, a reduction of its group. An expression may mix reduced columns with the row's own.
   * A function takes a group's values, and returns as many or one for all.
   */
  transform(how: ReductionName | ColumnExpression | SeriesFunction): Series {
    const source = derive(this.frame, [], (frame) => {
      const { frame: extended, expressions } = transforms(frame, this.grouping, [this.#name], how);
      return { frame: extended, expression: expressions[0] };
    });
    return new Series(source, this.#name);
  }

  /** Calls a function on each group's values and key, and gives one value or several for each. */
  apply(fn: SeriesFunction): Series {
    const values = new GroupBy(this.frame, this.grouping).select([this.#name]);
    const name = this.#name;
    return Series.of(values.apply((group, key) => fn(group.col(name), key)).expr, name);
  }

  /** @internal */
  reduce(reducer: Reducer, reduction: AggregateName): Series {
    const name = this.nameOf(this.#name, reduction);
    return Series.of(
      this.aggregated(() => [[name, reducer(column(this.#name))]]),
      name,
    );
  }

  #best(n: number, ascending: boolean): Series {
    checkCount("The number of rows", n);
    const ranking = { by: this.#name, ascending };
    return Series.of(
      whenKnown([this.frame], (frame) => bestValuesOfGroups(frame, this.grouping, n, ranking)),
      this.#name,
    );
  }
}
