// The tasks of a group-by. How many take the last step, and after how many rounds of scattering, follows from the states.
import { eventually, type Eventually, type Steps, wait } from "../../../base/eventually.ts";
import { MIB } from "../../../base/sizes.ts";
import { heldLayer, keysOf, type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import { heldBytes } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import { gathered } from "../shuffle/shuffle-partitions.ts";
import { sortLayer } from "../sort/sort-layers.ts";
import { FINAL_AGGREGATE, type GroupOrder } from "./final.ts";
import { PARTIAL_AGGREGATE, PARTITION_GROUPS, type TableLimits, tableLimits } from "./partial.ts";
import type { GroupingPlan } from "./plan.ts";

const ANY_ORDER: GroupOrder = { sort: false, dropna: false };

/** Below this, sharing out the last step costs more than it saves. A single task that sorts saves a sort's stages too. */
const LARGEST_UNSHARED = { unsorted: 2 * MIB, sorted: 16 * MIB };

const SORTED_PARTITIONS_A_WORKER = 16;

/** A table takes up to this many times the bytes that it is built from. */
const TABLE_GROWTH = 8;

/** @param isWhole Whether the result must be one partition. */
export function groupLayer(
  input: Layer,
  plan: GroupingPlan,
  order: GroupOrder,
  isWhole: boolean,
  stage: Stage,
): Eventually<Layer> {
  return eventually(groupSteps(input, plan, order, isWhole, stage));
}

function* groupSteps(
  input: Layer,
  plan: GroupingPlan,
  order: GroupOrder,
  isWhole: boolean,
  stage: Stage,
): Steps<Layer> {
  const { spec, distincts, results } = plan;
  // Without keys there is one final task whatever the data, so nothing needs to run first.
  const isStatic = stage.isDraft || (spec.keys.length === 0 && distincts.length === 0);
  const hold = function* (layers: Layer[]): Steps<Layer[]> {
    if (isStatic || layers.length === 0) return layers;
    const blocks = yield* wait(stage.run(layers.flatMap(keysOf)));
    let start = 0;
    return layers.map(({ name, size }) => heldLayer(name, blocks.slice(start, (start += size))));
  };
  const readers = spec.feeds[0].length > 0 || distincts.length === 0 ? [...distincts, plan] : distincts;
  const partials = yield* hold(readers.map((each) => partialLayer(input, each, 0)));
  const values = distincts.map((each, at) => finalLayer([partials[at]], each, ANY_ORDER, stage));
  const counted = yield* hold(values.map((layer, at) => partialLayer(layer, plan, at + 1)));
  const states = [...partials.slice(distincts.length), ...counted];
  const groups = finalLayer(states, plan, order, stage);
  if (groups.size === 1) return groups;
  if (!order.sort) return isWhole ? gathered(groups) : groups;
  const byKeys = { types: results.map(({ type }) => type), keys: [...spec.keys.keys()], ascending: [] };
  // Every task of a sort holds a key for each partition, and keys may be long.
  const most = Math.max(
    SORTED_PARTITIONS_A_WORKER * stage.workers,
    Math.ceil(bytesIn(states) / LARGEST_UNSHARED.sorted),
  );
  return (yield* wait(sortLayer(groups, byKeys, isWhole ? 1 : Math.min(groups.size, most), stage))).layer;
}

function partialLayer(input: Layer, { spec, rows }: GroupingPlan, feed: number): Layer {
  const params = { spec, feed, rows: rows[feed], ...tableLimits(spec, memoryLimit()) };
  const name = spec.keys.length > 0 ? "groupby" : "reduce";
  return taskLayer({ name, size: input.size, inputs: [input], operation: PARTIAL_AGGREGATE, params });
}

function bytesIn(layers: readonly Layer[]): number {
  return layers.reduce((total, layer) => total + (layer.kind === "held" ? heldBytes(layer) : 0), 0);
}

/** A power of two, so that each final task takes whole buckets. */
function finalCount(partials: readonly Layer[], limits: TableLimits, order: GroupOrder, { workers }: Stage): number {
  const bytes = bytesIn(partials);
  const most = limits.mostBytes / TABLE_GROWTH;
  const affordable = Math.max(most, memoryLimit() / 16 / TABLE_GROWTH);
  if (bytes <= Math.min(affordable, LARGEST_UNSHARED[order.sort ? "sorted" : "unsorted"])) return 1;
  // Small tables stay in the cache, but a second round of scattering is only for those that would not fit in memory.
  const wanted = Math.max(bytes / most, Math.min(limits.buckets, Math.max(workers, bytes / LARGEST_UNSHARED.unsorted)));
  return 2 ** Math.ceil(Math.log2(wanted));
}

/** Reads those buckets of every block. A key's parts are in one bucket of each block, so they keep their order. */
function bucketReads(layers: readonly Layer[], bucketsOf: (input: number, index: number) => Read[]): Read[] {
  return layers.flatMap(({ size }, input) =>
    Array.from({ length: size }, (_, index) => bucketsOf(input, index)).flat(),
  );
}

function buckets(input: number, index: number, first: number, count: number): Read[] {
  return Array.from({ length: count }, (_, at) => ({ input, index, bucket: first + at }));
}

function finalLayer(partials: readonly Layer[], plan: GroupingPlan, order: GroupOrder, stage: Stage): Layer {
  const keyCount = plan.spec.keys.length;
  const limits = tableLimits(plan.spec, memoryLimit());
  const hashed = limits.buckets;
  const size = keyCount > 0 ? finalCount(partials, limits, order, stage) : 1;
  const { spec, results } = plan;
  const params = { spec, finished: plan.finished, results, dropna: order.dropna, sort: order.sort && size === 1 };
  const final = { name: "aggregate", size, operation: FINAL_AGGREGATE, params };
  if (size === 1) {
    const first = keyCount > 0 ? 0 : hashed;
    const reads = (): Read[] =>
      bucketReads(partials, (input, index) => buckets(input, index, first, hashed + 1 - first));
    return taskLayer({ ...final, inputs: partials, reads });
  }

  const shares = Math.min(size, hashed);
  const partitioning = { name: "partition-groups", operation: PARTITION_GROUPS };
  const scattered = partials.map((layer) =>
    taskLayer({
      ...partitioning,
      size: layer.size,
      inputs: [layer],
      reads: (index) => buckets(0, index, hashed, 1),
      params: { keyCount, size: shares, buckets: shares },
    }),
  );
  const each = hashed / shares;
  let inputs = [...partials, ...scattered];
  let reads = (share: number): Read[] =>
    bucketReads(partials, (input, index) => [
      ...buckets(input, index, share * each, each),
      ...buckets(partials.length + input, index, share, 1),
    ]);
  for (let tasks = shares; tasks < size; tasks *= hashed) {
    const finer = Math.min(size / tasks, hashed);
    inputs = [
      taskLayer({
        ...partitioning,
        size: tasks,
        inputs,
        reads,
        params: { keyCount, size: tasks * finer, buckets: finer },
      }),
    ];
    reads = (at) => buckets(0, Math.floor(at / finer), at % finer, 1);
  }
  return taskLayer({ ...final, inputs, reads });
}
