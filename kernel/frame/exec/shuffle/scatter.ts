// Deals the rows of a partition into the buckets of the one shuffle.
import { bytesOf } from "../../../base/bytes.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { Buckets } from "../../../graph/stream.ts";
import type { Routing } from "../../../plan/shuffle.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { type BatchLength, inLongBatches } from "../long-batches.ts";
import type { Partition } from "../partition.ts";

/** The rows that are dealt at once. Every piece costs messages, so pieces should be large. */
export const DEALT_BATCH: BatchLength = { full: 262_144, enough: 1 / 2 };

/** Gives each row's destination, in an array that may be overwritten. */
export type Route = (batch: Batch, allocate: Allocate) => Int32Array;

type Dealing = Pick<Routing, "divisor" | "buckets">;

/** @param staysWhole Whether a batch is likely to go to one bucket, so that joining it to others would gain nothing. */
export function deal(
  partition: Partition,
  types: readonly DataType[],
  dealing: Dealing,
  route: Route,
  staysWhole?: (batch: Batch) => boolean,
): Buckets<Batch> {
  return new Buckets(dealing.buckets, (put) =>
    inLongBatches(partition, types, { ...DEALT_BATCH, passes: staysWhole }).drain((batch) => {
      dealBatch(batch, dealing, route, put);
      return true;
    }),
  );
}

/** The rows are put in order of their buckets a whole column at a time, which keeps the reads in the cache. */
export function dealBatch(
  batch: Batch,
  { divisor, buckets }: Dealing,
  route: Route,
  put: (bucket: number, piece: Batch) => void,
): void {
  if (batch.length === 0) return;
  withScratch((allocate) => {
    const targets = toBuckets(route(batch, allocate), divisor, buckets);
    if (areAllEqual(targets)) return put(targets[0], batch);
    const { rows, starts } = rowsByNumber(targets, buckets, allocate);
    const ordered = takeRows(batch, rows, allocate);
    for (let bucket = 0; bucket < buckets; bucket++) {
      const [start, end] = [starts[bucket], starts[bucket + 1]];
      if (end > start) withScratch((own) => put(bucket, sliceRows(ordered, start, end, own)));
    }
  });
}

/** Overwrites each destination with its digit. */
function toBuckets(targets: Int32Array, divisor: number, buckets: number): Int32Array {
  for (let row = 0; row < targets.length; row++) {
    if (divisor > 1 || targets[row] >= buckets) targets[row] = Math.floor(targets[row] / divisor) % buckets;
  }
  return targets;
}

export function areAllEqual(numbers: Int32Array): boolean {
  const bytes = bytesOf(numbers);
  return bytes.subarray(Int32Array.BYTES_PER_ELEMENT).equals(bytes.subarray(0, -Int32Array.BYTES_PER_ELEMENT));
}

export interface RowsByNumber {
  readonly rows: Int32Array;
  /** Where the rows of each number begin, and where the last end. */
  readonly starts: Int32Array;
}

/** A stable counting sort of rows by numbers below `count`. */
export function rowsByNumber(numbers: Int32Array, count: number, allocate: Allocate): RowsByNumber {
  const starts = (allocate("int32", count + 2) as Int32Array).fill(0);
  for (let row = 0; row < numbers.length; row++) starts[numbers[row] + 2]++;
  for (let number = 2; number < starts.length; number++) starts[number] += starts[number - 1];
  const rows = allocate("int32", numbers.length) as Int32Array;
  for (let row = 0; row < numbers.length; row++) rows[starts[numbers[row] + 1]++] = row;
  return { rows, starts: starts.subarray(0, count + 1) };
}
