import { withScratch } from "../../../compute/runtime/arena.ts";
import { setPositions } from "../../../compute/select/bits.ts";
import { inArena } from "../../../compute/select/concat.ts";
import { addToEach, mapThrough, rowsByNumber } from "../../../compute/select/rows.ts";
import { take } from "../../../compute/select/take.ts";
import { sortedRows } from "../../../compute/sort/sort.ts";
import { type AsofRule, SortedKeys } from "../../../compute/sort/sorted-keys.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { pickColumns } from "../partition.ts";
import { BuildSide, type Output } from "./build-side.ts";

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
  #times: SortedKeys;

  constructor(
    rows: Batch,
    private readonly plan: AsofPlan,
  ) {
    super({ rows }, plan.buildKeys.slice(1), plan.outputs);
    const [times] = inArena(this.arena, pickColumns(rows, [plan.buildKeys[0]])).columns;
    const present = times.validity && setPositions(times.validity, rows.length, this.allocate);
    [this.#rows, this.#times] = this.#grouped(times, present);
    if (this.#times.ascends) return;
    this.#times[Symbol.dispose]();
    // Missing times are sorted last.
    const byTime = sortedRows({ length: rows.length, columns: [times] }).subarray(0, present?.length);
    [this.#rows, this.#times] = this.#grouped(times, copyOf(byTime, this.allocate));
  }

  /** Puts some rows, or all, in order of their groups, and otherwise keeps their order. */
  #grouped(times: Column, rows: Int32Array | undefined): [Int32Array | undefined, SortedKeys] {
    let starts: Int32Array = Int32Array.of(0, (rows ?? times).length);
    if (this.keys.count > 1) {
      const ids = rows ? mapThrough(copyOf(rows, this.allocate), this.keys.ids) : this.keys.ids;
      const groups = rowsByNumber(ids, this.keys.count, this.allocate);
      [rows, starts] = [rows ? mapThrough(groups.rows, rows) : groups.rows, groups.starts];
    }
    return [rows, new SortedKeys(rows ? take(times, rows, this.allocate) : times, starts)];
  }

  probe(batch: Batch, sink: Sink<Batch>): boolean {
    const [near, ...equal] = this.plan.probeKeys;
    if (batch.length === 0) return true;
    return withScratch((allocate) => {
      const found = this.find(batch, equal, allocate);
      this.#times.locate(batch.columns[near], found, this.plan);
      return this.emitPairs(batch, undefined, this.#rows ? mapThrough(found, this.#rows) : found, sink);
    });
  }

  override [Symbol.dispose](): void {
    this.#times[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}

function copyOf(rows: Int32Array, allocate: Allocate): Int32Array {
  return addToEach(rows, 0, allocate("int32", rows.length) as Int32Array);
}
