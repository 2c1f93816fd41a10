import { DaskError, unknownName } from "../../base/errors.ts";
import { bindColumn } from "../../frame/formula/bind.ts";
import { aggregate, type AggregateName, column, type NamedFormula } from "../../frame/formula/formula.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import { Aggregate, type Grouping } from "../../frame/nodes/aggregate.ts";
import { columnNames } from "../../frame/schema.ts";
import { ColumnExpression } from "./column-expression.ts";
import { DataFrame } from "./dataframe.ts";
import { defineReducers, type Reducer, type Reducers, REDUCERS } from "./reducers.ts";
import { Series } from "./series.ts";

export interface GroupByOptions {
  /** Whether groups come in order of their keys, as they do unless this is false. */
  readonly sort?: boolean;
  /** Whether to drop the rows with a missing key. Otherwise they form a group of their own, last. */
  readonly dropna?: boolean;
}

/** By column: the name of a reduction, or several. By any name: an expression of reduced columns. */
export type Aggregations = Readonly<Record<string, AggregateName | readonly AggregateName[] | ColumnExpression>>;

const AGGREGATE_NAMES: readonly AggregateName[] = [...REDUCERS, "size"];

abstract class Grouped {
  /** @internal */
  constructor(
    /** @internal */ protected readonly frame: FrameExpr,
    /** @internal */ protected readonly grouping: Grouping,
  ) {
    for (const key of grouping.keys) bindColumn(key, frame.schema);
  }

  /** The number of rows in each group, missing values included. */
  size(): Series<number> {
    return Series.of(this.aggregated([["size", aggregate("size", [])]]));
  }

  /** @internal */
  protected aggregated(outputs: readonly NamedFormula[]): FrameExpr {
    return new Aggregate(this.frame, this.grouping, outputs);
  }

  /**
   * A reduced column keeps its name, unless that would be taken twice.
   * @internal
   */
  protected nameOf(name: string, reduction: string, isOneOfSeveral = false): string {
    return isOneOfSeveral || this.grouping.keys.includes(name) ? `${name}_${reduction}` : name;
  }
}

export interface GroupBy extends Reducers<DataFrame> {}

/** A frame's rows by key. The keys become the index of every result. */
export class GroupBy extends Grouped {
  static {
    defineReducers(this);
  }

  /** `{ a: "sum", b: ["mean", "std"], range: col("c").max().sub(col("c").min()) }` gives `a`, `b_mean`, `b_std`, `range`. */
  agg(aggregations: Aggregations): DataFrame {
    if (typeof aggregations !== "object" || aggregations === null || Array.isArray(aggregations)) {
      throw new DaskError('agg takes an object, such as { price: "mean" }.');
    }
    const outputs = Object.entries(aggregations).flatMap(([name, spec]): NamedFormula[] => {
      if (spec instanceof ColumnExpression) return [[name, spec.formula]];
      return [spec].flat().map((reduction) => {
        if (!AGGREGATE_NAMES.includes(reduction)) throw unknownName("reduction", reduction, AGGREGATE_NAMES);
        return [this.nameOf(name, reduction, Array.isArray(spec)), aggregate(reduction, [column(name)])];
      });
    });
    return new DataFrame(this.aggregated(outputs));
  }

  col(name: string): ColumnGroupBy {
    return new ColumnGroupBy(this.frame, this.grouping, name);
  }

  /** @internal */
  reduce(reducer: Reducer): DataFrame {
    const names = columnNames(this.frame.schema).filter((name) => !this.grouping.keys.includes(name));
    return new DataFrame(this.aggregated(names.map((name) => [name, reducer(column(name))])));
  }
}

export interface ColumnGroupBy extends Reducers<Series> {}

/** One column of a frame, by key. */
export class ColumnGroupBy extends Grouped {
  static {
    defineReducers(this);
  }

  readonly #name: string;

  /** @internal */
  constructor(frame: FrameExpr, grouping: Grouping, name: string) {
    super(frame, grouping);
    bindColumn(name, frame.schema);
    this.#name = name;
  }

  /** @internal */
  reduce(reducer: Reducer, reduction: AggregateName): Series {
    return Series.of(this.aggregated([[this.nameOf(this.#name, reduction), reducer(column(this.#name))]]));
  }
}
