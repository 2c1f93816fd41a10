// What the tasks of a frame pass to each other.
import { andThen, type Eventually, withResource } from "../../base/eventually.ts";
import { BatchBuffer } from "../../compute/select/batch-buffer.ts";
import { Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Bound } from "../expr/bound.ts";
import { Evaluator } from "../expr/evaluator.ts";

export type Partition = Stream<Batch>;

/** Maps each batch, with an evaluator of `expressions` that lasts for the task. Empty batches go no further. */
export function mapBatches(
  partition: unknown,
  expressions: readonly Bound[],
  map: (batch: Batch, evaluator: Evaluator) => Batch,
): Partition {
  return new Stream((sink) =>
    withResource(new Evaluator(expressions), (evaluator) =>
      (partition as Partition).drain((batch) =>
        evaluator.inScratch(() => {
          const mapped = batch.length > 0 ? map(batch, evaluator) : batch;
          return mapped.length === 0 || sink(mapped);
        }),
      ),
    ),
  );
}

export function pickColumns({ length, columns }: Batch, picked: readonly number[]): Batch {
  return { length, columns: picked.map((at) => columns[at]) };
}

/** Lends all the rows of a partition as one batch. */
export function withWhole(
  partition: unknown,
  types: readonly DataType[],
  use: (whole: Batch) => Eventually<void>,
): Eventually<void> {
  return withResource(new BatchBuffer(types), (buffer) => {
    const drained = (partition as Partition).drain((batch) => {
      buffer.append(batch);
      return true;
    });
    return andThen(drained, () => use(buffer.finish()));
  });
}
