// Time series mostly come in order. Then each left partition reads only the right ones near it, and no row is shuffled.
import { firstWhere } from "../../../base/search.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { Extent } from "../../plan/index/divide.ts";
import { type SortKey, sortKeyReader } from "../../plan/index/labels.ts";
import type { Partition } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";
import { bytesHeld, taskCapacity } from "../shuffle/sizes.ts";
import { AsofJoin, type AsofPlan } from "./asof-join.ts";
import type { SideInOrder } from "./key-extents.ts";
import { keysBetween } from "./key-ranges.ts";

/** A task that needed more right partitions than this would be too large for a cluster's worker. */
const MOST_READ = 8;

interface InOrderPlan extends AsofPlan {
  /** How much of the right side a task holds at once. */
  readonly capacity: number;
}

export const ASOF_IN_ORDER = defineOperation<InOrderPlan, Extent | undefined>(
  "frame.asof-in-order",
  ({ params, arg, inputs }) => {
    const [probe, ...builds] = inputs as Partition[];
    return arg ? new Stream<Batch>((sink) => sweep(params, arg, probe, Stream.concat(builds), sink)) : Stream.of([]);
  },
);

/** Gives nothing if a left partition spans too many of the right. */
export function inOrderLayer(name: string, plan: AsofPlan, probe: SideInOrder, build: SideInOrder): Layer | undefined {
  const tasks = new Map(
    probe.extents.map((extent) => [extent.partition, { extent, near: around(extent, build.extents) }]),
  );
  if ([...tasks.values()].some(({ near }) => near.length > MOST_READ)) return undefined;
  const reads = (index: number): Read[] => [
    { input: 0, index },
    ...(tasks.get(index)?.near ?? []).map(({ partition }) => ({ input: 1, index: partition })),
  ];
  return taskLayer({
    name,
    size: probe.layer.size,
    inputs: [probe.layer, build.layer],
    reads,
    operation: ASOF_IN_ORDER,
    params: { ...plan, capacity: taskCapacity() },
    arg: (index) => tasks.get(index)?.extent,
  });
}

/** The partitions from the one with the last key before the extent, to the one with the first key after it. */
function around({ first, last }: Extent, partitions: readonly Extent[]): Extent[] {
  const start = firstWhere(partitions.length, (at) => partitions[at].first >= first) - 1;
  const end = firstWhere(partitions.length, (at) => partitions[at].last > last) + 1;
  return partitions.slice(Math.max(start, 0), end);
}

/** Holds a run of the right rows at a time, and joins the left rows whose nearest cannot lie past it. */
function sweep(plan: InOrderPlan, extent: Extent, probe: Partition, build: Partition, sink: Sink<Batch>): void {
  const [[probeKey], [buildKey]] = [plan.probeKeys, plan.buildKeys];
  using run = new BatchBuffer(plan.buildTypes);
  let [from, wantsMore]: [SortKey | undefined, boolean] = [undefined, true];
  const joinUpTo = (to: SortKey | undefined): void => {
    using table = new AsofJoin(run.finish(), plan);
    wantsMore = drainStored(keysBetween(probe, probeKey, from, to), (batch) => table.probe(batch, sink));
    from = to;
  };
  drainStored(build, (batch) => {
    const read = sortKeyReader(batch.columns[buildKey]);
    const start = firstWhere(batch.length, (row) => read(row) >= extent.first);
    const end = firstWhere(batch.length, (row) => read(row) > extent.last);
    if (start > 0) run.clear();
    run.append(sliceRows(batch, Math.max(start - 1, 0), Math.min(end + 1, batch.length)));
    if (end < batch.length) return false;
    if (bytesHeld(run) <= plan.capacity) return true;
    const { key, rows } = lastRows(run.finish(), buildKey);
    joinUpTo(key);
    run.clear();
    run.append(rows);
    return wantsMore;
  });
  if (wantsMore) joinUpTo(undefined);
}

/** A run's last key, and the rows that may be nearest to it or to a later one: its first and last, and the one before. */
function lastRows(run: Batch, position: number): { key: SortKey; rows: Batch } {
  const read = sortKeyReader(run.columns[position]);
  const key = read(run.length - 1);
  const first = firstWhere(run.length, (row) => read(row) >= key);
  return { key, rows: concatBatches([takeRows(run, Int32Array.of(Math.max(first - 1, 0), first, run.length - 1))]) };
}
