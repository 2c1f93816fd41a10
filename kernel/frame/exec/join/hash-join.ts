import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { foundBits, invertBits } from "../../../compute/select/bits.ts";
import { inArena } from "../../../compute/select/concat.ts";
import { keepFound, pairRows, UnseenIds } from "../../../compute/select/ids.ts";
import { RowSizes } from "../../../compute/select/row-sizes.ts";
import { type RowsByNumber, rowsByNumber } from "../../../compute/select/rows.ts";
import { filterRows } from "../../../compute/select/take.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { emitRows, LONGEST_BATCH } from "../emit.ts";
import { BuildSide, type Output, unpaired } from "./build-side.ts";

export interface JoinPlan {
  readonly probeKeys: readonly number[];
  readonly buildKeys: readonly number[];
  readonly probeTypes: readonly DataType[];
  readonly buildTypes: readonly DataType[];
  readonly outputs: readonly Output[];
  /** What a probe row that has partners gives: a row for each, itself once, or nothing. */
  readonly matched: "pairs" | "once" | "nothing";
  /** Whether the rows without a partner are kept, on each side. */
  readonly keepsProbe: boolean;
  readonly keepsBuild: boolean;
  /** Whether both sides are in order of their keys. */
  readonly areSorted?: boolean;
}

/** Joins batches to rows in memory. The result is in the order of the probe side, and then of the build side. */
export class HashJoin extends BuildSide {
  /** Absent if no key repeats, when a key's id is its row. */
  readonly #byKey: RowsByNumber | undefined;
  /** The keys that no probe row has had, if their rows are kept. */
  readonly #unmatched: UnseenIds | undefined;

  constructor(
    rows: Batch,
    private readonly plan: JoinPlan,
  ) {
    super(rows, plan.buildKeys, plan.outputs, plan.areSorted);
    if (this.keyCount !== rows.length) this.#byKey = rowsByNumber(this.ids, this.keyCount, this.allocate);
    if (plan.keepsBuild) this.#unmatched = new UnseenIds(this.keyCount, this.allocate);
  }

  /** @param onMatch Is given a bit for each row: whether it has a partner. */
  probe(batch: Batch, sink: Sink<Batch>, onMatch?: (isMatched: Uint8Array) => void): boolean {
    const { probeKeys, matched, keepsProbe } = this.plan;
    return withScratch((allocate) => {
      const ids = this.find(batch, probeKeys, allocate);
      onMatch?.(foundBits(ids, allocate));
      this.#unmatched?.see(ids);
      if (matched !== "pairs") return emitUnpaired(batch, foundBits(ids, allocate), this.plan, sink);
      if (this.#byKey) return this.#pairAll(batch, ids, allocate, sink);
      const rows = keepsProbe ? undefined : keepFound(ids, allocate);
      return this.emitPairs(
        batch,
        rows?.length === batch.length ? undefined : rows,
        ids.subarray(0, rows?.length),
        sink,
      );
    });
  }

  #pairAll(given: Batch, ids: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
    using arena = new Arena();
    const batch = inArena(arena, given);
    const [members, sizes] = [{ ...this.#byKey, keepsUnpaired: this.plan.keepsProbe }, new RowSizes(batch)];
    for (const [probeRows, buildRows] of pairRows(ids, members, LONGEST_BATCH, allocate)) {
      if (!this.emitPairs(batch, probeRows, buildRows, sink, sizes)) return false;
    }
    return true;
  }

  /** Hands on the build rows that no probe row has matched, if they are kept. */
  finish(sink: Sink<Batch>): boolean {
    const rows = this.#unmatched?.rowsAmong(this.ids, this.allocate);
    return !rows || emitRows(this.rows, rows, (batch) => sink(unpaired(batch, "build", this.plan.outputs)));
  }
}

/** Hands on the probe rows that are kept by themselves: those with a partner in a semi join, and else those with none. */
export function emitUnpaired(batch: Batch, isMatched: Uint8Array, plan: JoinPlan, sink: Sink<Batch>): boolean {
  if (plan.matched !== "once" && !plan.keepsProbe) return true;
  return withScratch((allocate) => {
    const isKept = plan.matched === "once" ? isMatched : invertBits(isMatched, batch.length, allocate);
    const kept = filterRows(unpaired(batch, "probe", plan.outputs), isKept, allocate);
    return kept.length === 0 || sink(kept);
  });
}
