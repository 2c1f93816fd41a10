import { withScratch } from "../../../compute/runtime/arena.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import { allocate as allocateFresh } from "../../../values/numeric-types.ts";
import type { DataType } from "../../../values/types.ts";
import { batchLength, emitRows, emitWhere, rowsThatFit } from "../emit.ts";
import { rowsByNumber, type RowsByNumber } from "../shuffle/scatter.ts";
import { BuildSide, NO_ROW, type Output, unpaired } from "./build-side.ts";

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
  /** At each id plus one, whether a probe row has had that key. */
  readonly #isMet: Uint8Array | undefined;

  constructor(
    rows: Batch,
    private readonly plan: JoinPlan,
  ) {
    super(rows, plan.buildKeys, plan.outputs, plan.areSorted);
    if (this.keyCount !== this.length) this.#byKey = rowsByNumber(this.ids, this.keyCount, allocateFresh);
    if (plan.keepsBuild) this.#isMet = new Uint8Array(this.keyCount + 1);
  }

  /** @param onMatch Is given the ids of the batch's keys. */
  probe(batch: Batch, sink: Sink<Batch>, onMatch?: (ids: Int32Array) => void): boolean {
    const { probeKeys, matched, keepsProbe, outputs } = this.plan;
    return withScratch((allocate) => {
      const ids = this.find(batch, probeKeys, allocate);
      onMatch?.(ids);
      if (this.#isMet) for (let row = 0; row < ids.length; row++) this.#isMet[ids[row] + 1] = 1;
      if (matched !== "pairs") {
        const isKept = (row: number): boolean => (ids[row] === NO_ROW ? keepsProbe : matched === "once");
        return emitWhere(unpaired(batch, "probe", outputs), isKept, sink);
      }
      const isOneBatch = !this.#byKey && batch.length <= rowsThatFit(this.rows);
      return isOneBatch ? this.#pairOnce(batch, ids, allocate, sink) : this.#pairAll(batch, ids, allocate, sink);
    });
  }

  #pairOnce(batch: Batch, ids: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
    if (this.plan.keepsProbe) return batch.length === 0 || sink(this.pair(batch, undefined, ids, true, allocate));
    const rows = allocate("int32", ids.length) as Int32Array;
    const count = keepFound(ids, rows);
    const probeRows = count < batch.length ? rows.subarray(0, count) : undefined;
    return count === 0 || sink(this.pair(batch, probeRows, ids.subarray(0, count), false, allocate));
  }

  #pairAll(batch: Batch, ids: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
    const { keepsProbe } = this.plan;
    const [byKey, room] = [this.#byKey, batchLength(batch, this.rows)];
    const [probeRows, buildRows] = [allocate("int32", room), allocate("int32", room)] as Int32Array[];
    const flush = (count: number): boolean =>
      withScratch((own) =>
        sink(this.pair(batch, probeRows.subarray(0, count), buildRows.subarray(0, count), keepsProbe, own)),
      );
    let count = 0;
    for (let row = 0; row < ids.length; row++) {
      const id = ids[row];
      if (id === NO_ROW && !keepsProbe) continue;
      const isListed = byKey !== undefined && id !== NO_ROW;
      const end = isListed ? byKey.starts[id + 1] : id + 1;
      for (let at = isListed ? byKey.starts[id] : id; at < end; at++) {
        probeRows[count] = row;
        buildRows[count++] = isListed ? byKey.rows[at] : id;
        if (count < room) continue;
        if (!flush(count)) return false;
        count = 0;
      }
    }
    return count === 0 || flush(count);
  }

  /** Hands on the build rows that no probe row has matched, if they are kept. */
  finish(sink: Sink<Batch>): boolean {
    const isMet = this.#isMet;
    if (!isMet) return true;
    const rows = this.ids.map((id, row) => (isMet[id + 1] ? NO_ROW : row)).filter((row) => row !== NO_ROW);
    return emitRows(this.rows, rows, (batch) => sink(unpaired(batch, "build", this.plan.outputs)));
  }
}

/** Moves the ids that were found to the front, lists their rows, and returns their number. It has no branch to mispredict. */
function keepFound(ids: Int32Array, rows: Int32Array): number {
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    ids[count] = id;
    rows[count] = row;
    count += ~id >>> 31;
  }
  return count;
}
