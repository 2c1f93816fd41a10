import type { Sink } from "../../graph/stream.ts";
import { allocate as allocateFresh } from "../../simd/numeric-types.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { withScratch } from "../../values/gather-memory.ts";
import { keyWords } from "../../values/key-words.ts";
import { sortedRows } from "../../values/sort.ts";
import { take } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { isValid } from "../../values/validity.ts";
import { rowsByNumber } from "../ordering/deal.ts";
import { BuildSide, NO_ROW, type Output } from "./build-side.ts";

export const DIRECTIONS = ["backward", "forward", "nearest"] as const;

export interface AsofRule {
  readonly direction: (typeof DIRECTIONS)[number];
  readonly allowExactMatches: boolean;
  /** In the key's own units. */
  readonly tolerance: number | bigint | undefined;
}

export interface AsofPlan extends AsofRule {
  /** The key that must be near, and then those that must be equal. */
  readonly probeKeys: readonly number[];
  readonly buildKeys: readonly number[];
  readonly buildTypes: readonly DataType[];
  readonly outputs: readonly Output[];
}

/** Both sides have numbers or both have bigints, so they compare and subtract alike. */
function numbersOf(column: Column): ArrayLike<number> {
  return keyWords(column)[0].values as ArrayLike<number>;
}

/** Finds each probe row's nearest build row by bisection, so the probe side need not be sorted. */
export class AsofJoin extends BuildSide {
  /** The rows of each group of equal keys, in order of `#times`. */
  readonly #rows: Int32Array;
  readonly #times: ArrayLike<number>;
  readonly #starts: Int32Array;

  constructor(
    rows: Batch,
    private readonly plan: AsofPlan,
  ) {
    super(rows, plan.buildKeys.slice(1), plan.outputs);
    const times = rows.columns[plan.buildKeys[0]];
    const isUsable = (row: number): boolean => row < this.length && isValid(times, row);
    const byTime = sortedRows({ length: rows.length, columns: [times] }).filter(isUsable);
    const ids = byTime.map((row) => this.ids[row]);
    const grouped = rowsByNumber(ids, this.keyCount, allocateFresh);
    this.#rows = grouped.rows.map((at) => byTime[at]);
    this.#times = numbersOf(take(times, this.#rows));
    this.#starts = grouped.starts;
  }

  probe(batch: Batch, sink: Sink<Batch>): boolean {
    return batch.length === 0 || withScratch((allocate) => sink(this.#join(batch, allocate)));
  }

  #join(batch: Batch, allocate: Allocate): Batch {
    const { probeKeys } = this.plan;
    const column = batch.columns[probeKeys[0]];
    const [found, times] = [this.find(batch, probeKeys.slice(1), allocate), numbersOf(column)];
    for (let row = 0; row < batch.length; row++) {
      found[row] = found[row] !== NO_ROW && isValid(column, row) ? this.#nearest(found[row], times[row]) : NO_ROW;
    }
    return this.pair(batch, undefined, found, true, allocate);
  }

  /** Of equal times it takes the last when looking back and the first when looking forward. A draw goes to the earlier. */
  #nearest(id: number, time: number): number {
    const { direction, allowExactMatches, tolerance } = this.plan;
    const [start, end, times] = [this.#starts[id], this.#starts[id + 1], this.#times];
    const before = direction === "forward" ? start - 1 : this.#firstPast(time, !allowExactMatches, start, end) - 1;
    const after = direction === "backward" ? end : this.#firstPast(time, allowExactMatches, start, end);
    if (before < start && after === end) return NO_ROW;
    const looksBack = after === end || (before >= start && !(gap(time, times[after]) < gap(times[before], time)));
    const at = looksBack ? before : after;
    if (tolerance !== undefined && (looksBack ? gap(times[at], time) : gap(time, times[at])) > tolerance) return NO_ROW;
    return this.#rows[at];
  }

  #firstPast(time: number, orEqual: boolean, start: number, end: number): number {
    const times = this.#times;
    while (start < end) {
      const middle = (start + end) >>> 1;
      if (orEqual ? times[middle] < time : times[middle] <= time) start = middle + 1;
      else end = middle;
    }
    return start;
  }
}

/** Equal infinities are no distance apart. */
function gap(earlier: number, later: number): number {
  return earlier === later ? 0 : later - earlier;
}
