// One task gathers a small side into a table, which travels to each worker once with the join's parameters. So the join
// reads only the large side, and is fused with the steps before and after it. Threads are sent views of the table.
import { andThen, eventually, type Eventually, type Steps, wait, withResource } from "../../../base/eventually.ts";
import { MIB } from "../../../base/sizes.ts";
import { isIntegerKey } from "../../../compute/hash/integer-keys.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { oncePerThread } from "../../../graph/kept.ts";
import { type HeldLayer, type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation, type Operation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType } from "../../../values/types.ts";
import { fetchAll } from "../../plan/positions.ts";
import type { Partition } from "../partition.ts";
import { measure } from "../shuffle/measure.ts";
import type { Keyed } from "../shuffle/numbered.ts";
import { collect } from "../shuffle/shuffle-partitions.ts";
import { ROW_OVERHEAD, taskCapacity } from "../shuffle/sizes.ts";
import { buildJoinTable, type JoinPlan, type JoinTable } from "./hash-join.ts";

/** What an index of integer keys needs for each row, at most. */
const INDEXED_ROW_OVERHEAD = 32;

const LARGEST_TABLE = 384 * MIB;
/** The buffer that gathers the rows, what that has outgrown, and the stored table. */
const COPIES_TO_BUILD = 3;

export interface HeldSide extends Keyed {
  readonly layer: HeldLayer;
  readonly estimatedBytes: number;
}

export function holdSide(side: Keyed, stage: Stage): Eventually<HeldSide> {
  const overhead = side.keys.every((at) => isIntegerKey(side.types[at])) ? INDEXED_ROW_OVERHEAD : ROW_OVERHEAD;
  return andThen(eventually(measure(side.layer, stage)), ({ layer, rows, bytes }) => ({
    ...side,
    layer,
    estimatedBytes: bytes + overhead * rows,
  }));
}

/** A table of this size no longer fits the cache, but it spares the other side a shuffle. */
export function isSmall(bytes: number): boolean {
  return bytes <= 2 * taskCapacity();
}

/** A larger one pays too, if memory has room for its copies, and they come to less than the side that stays in place. */
export function paysToBroadcast(bytes: number, probeBytes: number, workers: number): boolean {
  const fits = bytes <= LARGEST_TABLE && (workers + COPIES_TO_BUILD) * bytes <= memoryLimit() / 4;
  return isSmall(bytes) || (fits && workers * bytes <= probeBytes);
}

export type Sides = Record<"probe" | "build", Keyed>;

/** `size` is the number of tasks that get it. */
export type Broadcast<Plan> = Plan & { readonly table: JoinTable; readonly size: number };

/** Lends a task its thread's copy of a table. That is kept for later tasks, unless there are none. */
export function withOwnCopy<Params extends Broadcast<object>, Copy extends Disposable>(
  copy: (params: Params) => Copy,
): (params: Params, use: (copy: Copy) => Eventually<void>) => Eventually<void> {
  const kept = oncePerThread(copy);
  return (params, use) => (params.size > 1 ? use(kept(params)) : withResource(copy(params), use));
}

const BUILD_TABLE = defineOperation<{ readonly types: readonly DataType[]; readonly plan?: JoinPlan }>(
  "frame.build-table",
  ({ params: { types, plan }, inputs }) =>
    new Stream<JoinTable>((sink) => {
      using buffer = new BatchBuffer(types);
      const rows = collect(Stream.concat(inputs as Partition[]), buffer);
      withScratch((allocate) => sink(plan ? buildJoinTable(rows, plan, allocate) : { rows }));
    }),
);

/** @param plan Of the hash join that the table is for. Without one, it has just the rows. */
export function* broadcastTable({ layer, types }: Keyed, stage: Stage, plan?: JoinPlan): Steps<JoinTable> {
  const step = { name: "build-table", operation: BUILD_TABLE, params: { types, plan } };
  const built = taskLayer({ ...step, size: 1, inputs: [layer], reads: () => readsAll(layer) });
  return (yield* wait(fetchAll<JoinTable[]>(built, stage)))[0][0];
}

export function* broadcast<Plan>(
  name: string,
  operation: Operation<Broadcast<Plan>, undefined>,
  plan: Plan,
  { probe, build }: Sides,
  stage: Stage,
  hashJoin?: JoinPlan,
): Steps<Layer> {
  const { size } = probe.layer;
  const table = stage.isDraft ? { rows: { length: 0, columns: [] } } : yield* broadcastTable(build, stage, hashJoin);
  const step = { name, size, operation, params: { ...plan, table, size } };
  if (!stage.isDraft) return taskLayer({ ...step, inputs: [probe.layer] });
  // A drawing shows the small side as an input.
  const reads = (index: number): Read[] => [
    { input: 0, index },
    ...readsAll(build.layer).map((read) => ({ ...read, input: 1 })),
  ];
  return taskLayer({ ...step, inputs: [probe.layer, build.layer], reads });
}
