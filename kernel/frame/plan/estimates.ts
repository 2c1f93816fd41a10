// What is guessed of a frame's size and of its columns' values. It steers the choice of a plan, and no answer depends on it.
import { columnToList } from "../../compute/convert/to-values.ts";
import { isNumericType, itemSize } from "../../values/numeric-types.ts";
import { isInteger } from "../../values/promotion.ts";
import { type DataType, type Schema, storageType } from "../../values/types.ts";
import type { ColumnStatistics, Estimate } from "./source.ts";

/** A column as its source has it, before any filter. */
export interface ColumnEstimate {
  readonly rows: number;
  /** Its number of distinct values lies between these. */
  readonly fewest: number;
  readonly most: number;
  /** Its least and greatest value, with times in milliseconds. */
  readonly range?: readonly [number, number];
  /** How many distinct values a runtime filter has left it. */
  readonly filtered?: number;
}

/** The bytes of a text or a list. */
const USUAL_WIDTH = 24;

/** A source that has statistics and gives no count of a column's values has found more than this, or few repeats. */
const MANY_VALUES = 65_536;

export function widthOf(type: DataType): number {
  const storage = storageType(type);
  return storage ? itemSize(storage) : USUAL_WIDTH;
}

export function rowWidth({ fields }: Schema): number {
  return fields.reduce((total, { type }) => total + widthOf(type), 0) || 1;
}

export function scaled(estimate: Estimate | undefined, share: number): Estimate | undefined {
  return estimate && { rows: estimate.rows * share, bytes: estimate.bytes * share };
}

/** The same rows with other fields. */
export function reshaped(estimate: Estimate | undefined, from: Schema, to: Schema): Estimate | undefined {
  return estimate && { rows: estimate.rows, bytes: (estimate.bytes * rowWidth(to)) / rowWidth(from) };
}

/** For showing. */
export function roughly(count: number): number {
  return Math.ceil(Number(count.toPrecision(2)));
}

export function unknownColumn(rows = Infinity): ColumnEstimate {
  return { rows, fewest: 1, most: Math.max(rows, 1) };
}

export function columnOfSource(rows: number, type: DataType, { bounds, distinct }: ColumnStatistics): ColumnEstimate {
  const ends = bounds && storageType(bounds.type) ? columnToList(bounds).map(Number) : [];
  const range = ends[0] <= ends[1] ? ([ends[0], ends[1]] as const) : undefined;
  const span = range && isNumericType(type.kind) && isInteger(type.kind) ? range[1] - range[0] + 1 : Infinity;
  const most = Math.max(1, Math.min(distinct ?? rows, span));
  return { rows, range, most, fewest: distinct ? most : Math.max(1, Math.min(most, rows / 4, MANY_VALUES)) };
}

/** How many values columns that are joined have between them. The one that has fewer is taken to hold no others. */
export function domainOf(columns: readonly ColumnEstimate[]): number {
  return Math.max(...columns.map(({ fewest }) => fewest), Math.min(...columns.map(({ most }) => most)));
}

/** How many combinations of values the columns can have. */
export function combinationsOf(columns: readonly ColumnEstimate[]): number {
  return product(columns.map(({ most, filtered = most }) => Math.min(most, filtered)));
}

/**
 * How many values the keys of a join have, so that one in so many pairs of rows match.
 * @param keys For each key, its column on each side.
 * @param rows Of each side.
 */
export function keyValuesOf(keys: readonly (readonly ColumnEstimate[])[], rows: readonly number[]): number {
  const domains = keys.map(domainOf);
  // The parts of a compound key are seldom independent, and together they mostly identify the rows of one source.
  const identified = Math.min(...rows.map((_, side) => Math.max(...keys.map((pair) => pair[side].rows))));
  const all = Math.min(product(domains), Math.max(identified, ...domains, 1));
  // After a runtime filter, the side that has more of the values has all of the other's.
  const shares = keys.map((pair, at) =>
    pair.some(({ filtered }) => filtered !== undefined)
      ? Math.max(...pair.map(({ filtered = Infinity }, side) => Math.min(filtered, rows[side], domains[at]))) /
        domains[at]
      : 1,
  );
  return Math.max(1, all * product(shares));
}

function product(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a * b, 1);
}
