// Runtime filters: what a finished build side tells the scans of the other side about its keys.
import type { Eventually } from "../../../base/eventually.ts";
import { buildKeyFilter, type KeyFilter } from "../../../compute/hash/key-filter.ts";
import { type HeldLayer, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Stage } from "../../../plan/stage.ts";
import { allocateIn } from "../../../values/allocate.ts";
import { fetchAll } from "../../plan/positions.ts";
import type { Partition } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";

const KEY_FILTER = defineOperation<undefined, number>("frame.key-filter", ({ arg, inputs, workspace }) =>
  buildKeyFilter(
    (visit) => drainStored(Stream.concat(inputs as Partition[]), ({ columns }) => (visit(columns[arg]), true)),
    allocateIn(workspace),
  ),
);

/** A filter of each of these columns, for the function `mayMatch`. They are borrowed until the computation ends. */
export function keyFilters(side: HeldLayer, positions: readonly number[], stage: Stage): Eventually<KeyFilter[]> {
  const layer = taskLayer({
    name: "key-filter",
    size: positions.length,
    inputs: [side],
    reads: () => readsAll(side),
    operation: KEY_FILTER,
    params: undefined,
    arg: (at) => positions[at],
  });
  return fetchAll<KeyFilter>(layer, stage);
}
