// Cuts partitions into runs of whole batches, each few enough for one task to hold a window's values or results.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { batchBytes } from "../../../compute/select/batch-buffer.ts";
import { heldLayer, type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Buckets } from "../../../graph/stream.ts";
import { CONCATENATE } from "../../../graph/task-runs.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType } from "../../../values/types.ts";
import type { Bound } from "../../expr/bound.ts";
import { offsetsOf } from "../../plan/positions.ts";
import { PROJECT } from "../../plan/project.ts";
import { mapBatches } from "../partition.ts";
import { estimateBytes, shufflePartitionsEach } from "../shuffle/sizes.ts";

export interface Pieces {
  /** The input, which is not computed again. */
  readonly partitions: Layer;
  /** The expressions' values. */
  readonly values: Layer;
  /** The first piece of each partition, and then their number. */
  readonly starts: readonly number[];
}

interface Cutting {
  readonly count: number;
  /** Of the whole partition. */
  readonly bytes: number;
}

export const CUT = defineOperation<readonly Bound[], Cutting>("frame.cut-pieces", ({ params, arg, inputs }) => {
  return new Buckets(arg.count, (put) => {
    let [piece, bytes] = [0, 0];
    const values = mapBatches(inputs[0], params, (batch, evaluator) => {
      piece = Math.min(arg.count - 1, Math.floor((arg.count * bytes) / arg.bytes) || 0);
      bytes += batchBytes(batch);
      return { length: batch.length, columns: evaluator.evaluate(batch) };
    });
    return values.drain((batch) => {
      put(piece, batch);
      return true;
    });
  });
});

/** @param types Of the input's columns. */
export function cutIntoPieces(
  input: Layer,
  types: readonly DataType[],
  expressions: readonly Bound[],
  stage: Stage,
): Eventually<Pieces> {
  const step = { name: "select", size: input.size, params: expressions };
  const uncut = (partitions: Layer): Pieces => ({
    partitions,
    values: taskLayer({ ...step, inputs: [partitions], operation: PROJECT }),
    starts: offsetsOf(new Array<number>(input.size).fill(1)),
  });
  if (stage.isDraft) return uncut(input);

  return andThen(hold(input, stage), (partitions) => {
    const cuttings = partitions.blocks.map((block) => ({
      count: shufflePartitionsEach(estimateBytes(heldLayer(input.name, [block]), types), 1),
      bytes: block.bytes,
    }));
    if (cuttings.every(({ count }) => count === 1)) return uncut(partitions);
    const cut = taskLayer({ ...step, inputs: [partitions], operation: CUT, arg: (at) => cuttings[at] });
    const buckets = cuttings.flatMap(({ count }, index) =>
      Array.from({ length: count }, (_, bucket): Read => ({ input: 0, index, bucket })),
    );
    const joining = { name: "piece", size: buckets.length, operation: CONCATENATE, params: undefined };
    const values = taskLayer({ ...joining, inputs: [cut], reads: (at) => [buckets[at]] });
    return { partitions, values, starts: offsetsOf(cuttings.map(({ count }) => count)) };
  });
}
