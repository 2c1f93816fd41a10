import { withScratch } from "../../../compute/runtime/arena.ts";
import { setPositions } from "../../../compute/select/bits.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { take } from "../../../compute/select/take.ts";
import { sortedRows } from "../../../compute/sort/sort.ts";
import type { AsofRule } from "../../../compute/sort/sorted-keys.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { allocate as allocateFresh } from "../../../values/numeric-types.ts";
import { type DataType, INT32 } from "../../../values/types.ts";
import { rowsByNumber } from "../shuffle/scatter.ts";
import { BuildSide, NO_ROW, type Output } from "./build-side.ts";
import { type KeySearch, searchOf } from "./sorted-decimals.ts";

export interface AsofPlan extends AsofRule {
  /** The key that must be near, and then those that must be equal. */
  readonly probeKeys: readonly number[];
  readonly buildKeys: readonly number[];
  readonly buildTypes: readonly DataType[];
  readonly outputs: readonly Output[];
}

/** Finds each probe row's nearest build row. Neither side need be sorted, though that is quicker. */
export class AsofJoin extends BuildSide {
  /** The rows of each group of equal keys, in order of their times. Absent if that is how they all lie. */
  #rows: Int32Array | undefined;
  #times: KeySearch;

  constructor(
    rows: Batch,
    private readonly plan: AsofPlan,
  ) {
    super(rows, plan.buildKeys.slice(1), plan.outputs);
    const times = sliceColumn(rows.columns[plan.buildKeys[0]], 0, this.length);
    const present = times.validity && setPositions(times.validity, this.length);
    [this.#rows, this.#times] = this.#grouped(times, present);
    if (this.#times.ascends) return;
    this.#times[Symbol.dispose]();
    // Missing times are sorted last.
    const byTime = sortedRows({ length: this.length, columns: [times] }).subarray(0, present?.length);
    [this.#rows, this.#times] = this.#grouped(times, byTime);
  }

  /** Puts some rows, or all, in order of their groups, and otherwise keeps their order. */
  #grouped(times: Column, rows: Int32Array | undefined): [Int32Array | undefined, KeySearch] {
    let starts: Int32Array = Int32Array.of(0, (rows ?? times).length);
    if (this.keyCount > 1) {
      const groups = rowsByNumber(rows ? pick(this.ids, rows) : this.ids, this.keyCount, allocateFresh);
      [rows, starts] = [rows ? pick(rows, groups.rows) : groups.rows, groups.starts];
    }
    return [rows, searchOf(rows ? take(times, rows) : times, starts)];
  }

  probe(batch: Batch, sink: Sink<Batch>): boolean {
    return batch.length === 0 || withScratch((allocate) => sink(this.#join(batch, allocate)));
  }

  #join(batch: Batch, allocate: Allocate): Batch {
    const [near, ...equal] = this.plan.probeKeys;
    const [found, rows] = [this.find(batch, equal, allocate), this.#rows];
    this.#times.locate(batch.columns[near], found, this.plan);
    for (let row = 0; rows && row < found.length; row++) if (found[row] !== NO_ROW) found[row] = rows[found[row]];
    return this.pair(batch, undefined, found, true, allocate);
  }

  override [Symbol.dispose](): void {
    this.#times[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}

function pick(values: Int32Array, rows: Int32Array): Int32Array {
  return take({ type: INT32, length: values.length, values }, rows).values as Int32Array;
}
