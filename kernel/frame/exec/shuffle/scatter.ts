// Scatters the rows of a partition into the buckets of the one shuffle.
import { withScratch } from "../../../compute/runtime/arena.ts";
import { areAllEqual, keepDigits, rowsByNumber } from "../../../compute/select/rows.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { Buckets } from "../../../graph/stream.ts";
import type { Routing } from "../../../plan/shuffle.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { type BatchLength, inLongBatches } from "../long-batches.ts";
import type { Partition } from "../partition.ts";

/** The rows that are scattered at once. Every piece costs messages, so pieces should be large. */
export const SCATTERED_BATCH: BatchLength = { full: 262_144, enough: 1 / 2 };

/** Gives each row's shuffle partition, in an array that may be overwritten. */
export type Route = (batch: Batch, allocate: Allocate) => Int32Array;

type Scattering = Pick<Routing, "divisor" | "buckets">;

/** @param staysWhole Whether a batch is likely to go to one bucket, so that joining it to others would gain nothing. */
export function scatter(
  partition: Partition,
  types: readonly DataType[],
  scattering: Scattering,
  route: Route,
  staysWhole?: (batch: Batch) => boolean,
): Buckets<Batch> {
  return new Buckets(scattering.buckets, (put) =>
    inLongBatches(partition, types, { ...SCATTERED_BATCH, passes: staysWhole }).drain((batch) => {
      scatterBatch(batch, scattering, route, put);
      return true;
    }),
  );
}

/** The rows are put in order of their buckets a whole column at a time, which keeps the reads in the cache. */
export function scatterBatch(
  batch: Batch,
  { divisor, buckets }: Scattering,
  route: Route,
  put: (bucket: number, piece: Batch) => void,
): void {
  if (batch.length === 0) return;
  withScratch((allocate) => {
    const targets = keepDigits(route(batch, allocate), divisor, buckets);
    if (areAllEqual(targets)) return put(targets[0], batch);
    const { rows, starts } = rowsByNumber(targets, buckets, allocate);
    const ordered = takeRows(batch, rows, allocate);
    for (let bucket = 0; bucket < buckets; bucket++) {
      const [start, end] = [starts[bucket], starts[bucket + 1]];
      if (end > start) withScratch((own) => put(bucket, sliceRows(ordered, start, end, own)));
    }
  });
}
