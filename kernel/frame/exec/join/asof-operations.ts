import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { BatchBuilder } from "../../../compute/select/concat.ts";
import { oncePerThread } from "../../../graph/kept.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { Partition } from "../partition.ts";
import { collect, defineDestinationOperation, drainStored } from "../shuffle/shuffle-partitions.ts";
import { AsofJoin, type AsofPlan } from "./asof-join.ts";
import type { Broadcast } from "./broadcast.ts";

const tableOf = oncePerThread((plan: Broadcast<AsofPlan>) => new AsofJoin(plan.rows, plan));

export const ASOF_BROADCAST = defineOperation<Broadcast<AsofPlan>>(
  "frame.asof-broadcast",
  ({ params, inputs }) =>
    new Stream<Batch>((sink) => (inputs[0] as Partition).drain((batch) => tableOf(params).probe(batch, sink))),
);

/** A partition's first and last rows, or none if it is empty. */
export const PARTITION_ENDS = defineOperation<readonly DataType[]>("frame.partition-ends", ({ params, inputs }) => {
  const [ends, last] = [new BatchBuilder(params), new BatchBuilder(params)];
  drainStored(inputs[0] as Partition, (batch) => {
    if (batch.length === 0) return true;
    if (ends.length === 0) ends.append(batch, Int32Array.of(0));
    last.clear();
    last.append(batch, Int32Array.of(batch.length - 1));
    return true;
  });
  ends.append(last.finish());
  return ends.finish();
});

export interface AsofRanges extends AsofPlan {
  /** The first and last build rows of every range that has any, since a row's nearest may lie past its range's border. */
  readonly ends: Batch;
  /** For each range, where its own are among those, and then their number. */
  readonly endStarts: readonly number[];
}

/** Joins one range of keys. */
export const ASOF_RANGE = defineDestinationOperation<AsofRanges>(
  "frame.asof-range",
  (plan, [probe, build], range) =>
    new Stream((sink) => {
      const { ends, endStarts } = plan;
      const neighbours = Int32Array.of(endStarts[range] - 1, endStarts[range + 1]);
      using buffer = new BatchBuffer(plan.buildTypes);
      collect(build, buffer);
      buffer.append(
        ends,
        neighbours.filter((row) => row >= 0 && row < ends.length),
      );
      using table = new AsofJoin(buffer.finish(), plan);
      drainStored(probe, (batch) => table.probe(batch, sink));
    }),
);
