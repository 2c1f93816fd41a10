import * as joins from "../../frame/exec/join/merge.ts";
import * as asof from "../../frame/exec/join/merge-asof.ts";
import type { Names } from "../../frame/exec/sort/keys.ts";
import {
  type DuplicateOptions,
  extremes,
  ITS_COLUMN,
  shuffled,
  type ShuffleOptions,
  sorted,
  type SortOptions,
  withoutDuplicates,
} from "../../frame/exec/sort/options.ts";
import { defineMethods } from "../methods.ts";
import { DataFrame } from "./dataframe.ts";
import { lazyFrame } from "./eager.ts";
import type { AnyRow, AnyValue, Frame } from "./frame.ts";
import { Series } from "./series.ts";

type Name<Row> = keyof Row & string;

type AnyFrame<Row> = DataFrame<Row> | Frame<Row>;

type MergeOptions<Left, Right> = joins.MergeOptions<Name<Left>, Name<Right>>;

type AsofOptions<Left, Right> = asof.AsofOptions<Name<Left>, Name<Right>>;

type JoinOptions<Row> = Pick<joins.MergeOptions, "how" | "suffixes"> & { readonly on?: Names<Name<Row>> };

/** The columns of both sides. One that both have, and that is no key, has a suffix instead. */
export type Merged<Left, Right> = Left & Right & Record<`${Name<Left> & Name<Right>}${string}`, AnyValue>;

export interface FrameJoinMethods<Row> {
  /** Keeps the rows that have a partner, or those that have none. */
  merge<Other>(other: AnyFrame<Other>, options: MergeOptions<Row, Other> & { how: "semi" | "anti" }): DataFrame<Row>;
  /** Pairs the rows whose keys are equal. A missing key matches nothing. */
  merge<Other>(other: AnyFrame<Other>, options?: MergeOptions<Row, Other>): DataFrame<Merged<Row, Other>>;
  /** Merges this frame's index, or its `on` columns, with the other's index. `how` is "left" unless given. */
  join<Other>(other: AnyFrame<Other>, options?: JoinOptions<Row>): DataFrame<Merged<Row, Other>>;
  /** Gives each row the other frame's row with the nearest key. Neither need be sorted. */
  mergeAsof<Other>(other: AnyFrame<Other>, options: AsofOptions<Row, Other>): DataFrame<Merged<Row, Other>>;
  /** A stable sort, with missing values last. */
  sortValues(by: Names<Name<Row>>, options?: SortOptions): DataFrame<Row>;
  /** The first `n` rows of a descending sort. */
  nlargest(n: number, by: Names<Name<Row>>): DataFrame<Row>;
  /** The first `n` rows of an ascending sort. */
  nsmallest(n: number, by: Names<Name<Row>>): DataFrame<Row>;
  dropDuplicates(options?: DuplicateOptions<Name<Row>>): DataFrame<Row>;
  /** Brings the rows with equal keys into one partition. */
  shuffle(on: Names<Name<Row>>, options?: ShuffleOptions): DataFrame<Row>;
}

export interface SeriesJoinMethods<Value> {
  /** A stable sort, with missing values last. */
  sortValues(options?: SortOptions): Series<Value>;
  nlargest(n?: number): Series<Value>;
  nsmallest(n?: number): Series<Value>;
  dropDuplicates(options?: Pick<DuplicateOptions, "keep">): Series<Value>;
}

export function merge<Left, Right>(
  left: AnyFrame<Left>,
  right: AnyFrame<Right>,
  options?: MergeOptions<Left, Right>,
): DataFrame<Merged<Left, Right>> {
  return new DataFrame(joins.merge(lazyFrame(left).expr, lazyFrame(right).expr, options));
}

export function mergeAsof<Left, Right>(
  left: AnyFrame<Left>,
  right: AnyFrame<Right>,
  options: AsofOptions<Left, Right>,
): DataFrame<Merged<Left, Right>> {
  return new DataFrame(asof.mergeAsof(lazyFrame(left).expr, lazyFrame(right).expr, options));
}

export function defineFrameJoinMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    merge(other: DataFrame, options?: MergeOptions<AnyRow, AnyRow>) {
      return merge(this, other, options);
    },
    join(other: DataFrame, options: JoinOptions<AnyRow> = {}) {
      const { on, how = "left", suffixes } = options;
      return merge(this, other, { leftOn: on, leftIndex: on === undefined, rightIndex: true, how, suffixes });
    },
    mergeAsof(other: DataFrame, options: AsofOptions<AnyRow, AnyRow>) {
      return mergeAsof(this, other, options);
    },
    sortValues(by: Names, options?: SortOptions) {
      return new DataFrame(sorted(this.expr, by, options));
    },
    nlargest(n: number, by: Names) {
      return new DataFrame(extremes(this.expr, n, by, false));
    },
    nsmallest(n: number, by: Names) {
      return new DataFrame(extremes(this.expr, n, by, true));
    },
    dropDuplicates(options?: DuplicateOptions) {
      return new DataFrame(withoutDuplicates(this.expr, options));
    },
    shuffle(on: Names, options?: ShuffleOptions) {
      return new DataFrame(shuffled(this.expr, on, options));
    },
  });
}

export function defineSeriesJoinMethods(target: { prototype: Series }): void {
  defineMethods(target, {
    sortValues(options?: SortOptions) {
      return Series.of(sorted(this.expr, ITS_COLUMN, options), this.name);
    },
    nlargest(n = 5) {
      return Series.of(extremes(this.expr, n, ITS_COLUMN, false), this.name);
    },
    nsmallest(n = 5) {
      return Series.of(extremes(this.expr, n, ITS_COLUMN, true), this.name);
    },
    dropDuplicates(options?: DuplicateOptions) {
      return Series.of(withoutDuplicates(this.expr, options), this.name);
    },
  });
}
