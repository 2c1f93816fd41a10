import { indexKeys } from "../../../compute/hash/join-index.ts";
import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { countBits, foundBits, invertBits, setPositions } from "../../../compute/select/bits.ts";
import { inArena, localArray } from "../../../compute/select/concat.ts";
import { type Members, membersOf, pairRows, SeenIds } from "../../../compute/select/ids.ts";
import { takeLater } from "../../../compute/select/late.ts";
import { RowSizes } from "../../../compute/select/row-sizes.ts";
import { mapThrough, pickInt32s } from "../../../compute/select/rows.ts";
import { takeBits } from "../../../compute/select/take.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { emitRows, LONGEST_BATCH } from "../emit.ts";
import { pickColumns } from "../partition.ts";
import { type BuildRows, BuildSide, type Output, unpaired } from "./build-side.ts";

export interface JoinPlan {
  readonly probeKeys: readonly number[];
  readonly buildKeys: readonly number[];
  readonly probeTypes: readonly DataType[];
  readonly buildTypes: readonly DataType[];
  readonly outputs: readonly Output[];
  /** What partners give: a row for each pair, each probe row once, each build row once, or nothing. */
  readonly matched: "pairs" | "once" | "build rows" | "nothing";
  /** Whether the rows without a partner are kept, on each side. */
  readonly keepsProbe: boolean;
  readonly keepsBuild: boolean;
  /** Whether both sides are in order of their keys. */
  readonly areSorted?: boolean;
}

/** Whether the result has build rows by themselves, which are known only after the last probe. */
export function endsWithBuildRows({ matched, keepsBuild }: JoinPlan): boolean {
  return keepsBuild || matched === "build rows";
}

export interface JoinTable extends BuildRows {
  readonly members?: Members;
}

/** Does for integer keys all that `HashJoin` would, and leaves out what that then does not read. */
export function buildJoinTable(rows: Batch, plan: JoinPlan, allocate: Allocate): JoinTable {
  const indexed = indexKeys(pickColumns(rows, plan.buildKeys), allocate);
  if (!indexed) return { rows };
  const isRead = (at: number): boolean => plan.outputs.some(({ build }) => build === at);
  const columns = rows.columns.map((column, at) =>
    isRead(at) ? column : { type: column.type, length: 0, values: new Uint8Array(0) },
  );
  return {
    rows: { length: rows.length, columns },
    indexed: endsWithBuildRows(plan) ? indexed : { ...indexed, ids: new Int32Array(0) },
    members: plan.matched === "pairs" ? membersOf(indexed, allocate) : {},
  };
}

/** Joins batches to rows in memory. The result is in the order of the probe side, and then of the build side. */
export class HashJoin extends BuildSide {
  readonly #members: Members;
  readonly #seen: SeenIds | undefined;

  constructor(
    table: JoinTable,
    private readonly plan: JoinPlan,
  ) {
    super(table, plan.buildKeys, plan.outputs, plan.areSorted);
    const { starts, rows } = table.members ?? (plan.matched === "pairs" ? membersOf(this.keys, this.allocate) : {});
    this.#members = { starts: starts && localArray(this.arena, starts), rows: rows && localArray(this.arena, rows) };
    if (endsWithBuildRows(plan)) this.#seen = new SeenIds(this.keys.count, this.allocate);
  }

  /** @param onMatch Is given a bit for each row: whether it has a partner. */
  probe(batch: Batch, sink: Sink<Batch>, onMatch?: (isMatched: Uint8Array) => void): boolean {
    const { probeKeys, matched, keepsProbe } = this.plan;
    return withScratch((allocate) => {
      const ids = this.find(batch, probeKeys, allocate);
      const isMatched = foundBits(ids, allocate);
      onMatch?.(isMatched);
      this.#seen?.see(ids);
      if (matched !== "pairs") return emitUnpaired(batch, isMatched, this.plan, sink);
      if (keepsProbe || countBits(isMatched, batch.length) === batch.length)
        return this.#pair(batch, ids, allocate, sink);
      const rows = setPositions(isMatched, batch.length, allocate);
      return this.#pair(takeLater(batch, rows, allocate), pickInt32s(ids, rows, allocate), allocate, sink);
    });
  }

  #pair(given: Batch, ids: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
    const { starts, rows } = this.#members;
    if (!starts || ids.length === 0) return this.emitPairs(given, undefined, rows ? mapThrough(ids, rows) : ids, sink);
    using arena = new Arena();
    const batch = inArena(arena, given);
    const [members, sizes] = [{ starts, rows, keepsUnpaired: this.plan.keepsProbe }, new RowSizes(batch)];
    for (const [probeRows, buildRows] of pairRows(ids, members, LONGEST_BATCH, allocate)) {
      if (!this.emitPairs(batch, probeRows, buildRows, sink, sizes)) return false;
    }
    return true;
  }

  /** A bit for each id: whether a probe row has had it since the last call. Only if the plan `endsWithBuildRows`. */
  takeSeen(allocate: Allocate): Uint8Array {
    return (this.#seen as SeenIds).take(allocate);
  }

  /** A bit for each build row: whether it is in the result by itself. */
  keptRows(isSeen: Uint8Array, allocate: Allocate): Uint8Array {
    const isMatched = takeBits(isSeen, this.keys.ids, allocate);
    return this.plan.keepsBuild ? invertBits(isMatched, this.rows.length, allocate) : isMatched;
  }

  /** Hands on the build rows that are in the result by themselves. */
  finish(sink: Sink<Batch>): boolean {
    if (!this.#seen) return true;
    const isKept = this.keptRows(this.takeSeen(this.allocate), this.allocate);
    return emitBuildRows(this.rows, isKept, this.plan.outputs, sink);
  }
}

export function emitBuildRows(rows: Batch, isKept: Uint8Array, outputs: readonly Output[], sink: Sink<Batch>): boolean {
  const read = outputs.flatMap(({ build }) => build ?? []);
  const own = outputs.map(({ type, build }) => ({ type, build: build === undefined ? build : read.indexOf(build) }));
  using arena = new Arena();
  const kept = setPositions(isKept, rows.length, arena.allocate);
  return emitRows(inArena(arena, pickColumns(rows, read)), kept, (batch) => sink(unpaired(batch, "build", own)));
}

/** Hands on the probe rows that are kept by themselves: those with a partner in a semi join, and else those with none. */
export function emitUnpaired(batch: Batch, isMatched: Uint8Array, plan: JoinPlan, sink: Sink<Batch>): boolean {
  if (plan.matched !== "once" && !plan.keepsProbe) return true;
  return withScratch((allocate) => {
    const isKept = plan.matched === "once" ? isMatched : invertBits(isMatched, batch.length, allocate);
    const rows = setPositions(isKept, batch.length, allocate);
    const kept = rows.length === batch.length ? batch : takeLater(batch, rows, allocate);
    return kept.length === 0 || sink(unpaired(kept, "probe", plan.outputs));
  });
}
