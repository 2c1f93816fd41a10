// What the tasks of a frame pass to each other.
import { withResource } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import { Stream } from "../graph/stream.ts";
import type { Batch } from "../values/column.ts";
import type { Bound } from "./formula/bound.ts";
import { Evaluator } from "./formula/evaluator.ts";

export type Partition = Stream<Batch>;

/** Maps each batch, with an evaluator of `formulas` that lasts for the task. Empty batches go no further. */
export function mapBatches(
  partition: unknown,
  formulas: readonly Bound[],
  map: (batch: Batch, evaluator: Evaluator) => Batch,
): Partition {
  return new Stream((sink) =>
    withResource(new Evaluator(formulas), (evaluator) =>
      (partition as Partition).drain((batch) => {
        checkStop();
        const mapped = batch.length > 0 ? map(batch, evaluator) : batch;
        return mapped.length === 0 || sink(mapped);
      }),
    ),
  );
}

export function pickColumns({ length, columns }: Batch, picked: readonly number[]): Batch {
  return { length, columns: picked.map((at) => columns[at]) };
}
