import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import { endRows } from "../partition-ends.ts";
import type { Partition } from "../partition.ts";
import { defineShuffledOperation, drainStored } from "../shuffle/shuffle-partitions.ts";
import { AsofJoin, type AsofPlan } from "./asof-join.ts";
import { type Broadcast, withOwnCopy } from "./broadcast.ts";

const withJoin = withOwnCopy((plan: Broadcast<AsofPlan>) => new AsofJoin(plan.table.rows, plan));

export const ASOF_BROADCAST = defineOperation<Broadcast<AsofPlan>>(
  "frame.asof-broadcast",
  ({ params, inputs }) =>
    new Stream<Batch>((sink) =>
      withJoin(params, (join) => (inputs[0] as Partition).drain((batch) => join.probe(batch, sink))),
    ),
);

export interface AsofRanges extends AsofPlan {
  /** The first and last build rows of every range that has any, since a row's nearest may lie past its range's border. */
  readonly ends: Batch;
  /** For each range, where its own are among those, and then their number. */
  readonly endStarts: readonly number[];
}

/** Joins one range of keys. */
export const ASOF_RANGE = defineShuffledOperation<AsofRanges>(
  "frame.asof-range",
  (plan, [probe, build], range) =>
    new Stream((sink) => {
      const { ends, endStarts } = plan;
      const neighbours = Int32Array.of(endStarts[range] - 1, endStarts[range + 1]);
      using buffer = new BatchBuffer(plan.buildTypes);
      drainStored(build, (batch) => {
        if (batch.length > 0) buffer.append(withoutInnerTies(batch, plan.buildKeys));
        return true;
      });
      buffer.append(
        ends,
        neighbours.filter((row) => row >= 0 && row < ends.length),
      );
      using table = new AsofJoin(buffer.finish(), plan);
      drainStored(probe, (batch) => table.probe(batch, sink));
    }),
);

/** Only the first and last of equal keys can be nearest, so one key may fill any number of sorted batches. */
function withoutInnerTies(sorted: Batch, keys: readonly number[]): Batch {
  const [ends, differs] = [endRows(sorted), new Uint8Array(2)];
  for (const key of keys) markChanges(ends.columns[key], differs);
  return differs[1] ? sorted : ends;
}
