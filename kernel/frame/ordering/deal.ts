// Deals the rows of a partition into the buckets of the one shuffle.
import { andThen, withResource } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { Buckets } from "../../graph/stream.ts";
import type { Routing } from "../../plan/shuffle.ts";
import type { Allocate } from "../../values/allocate.ts";
import { BatchBuffer } from "../../values/batch-buffer.ts";
import type { Batch } from "../../values/column.ts";
import { withScratch } from "../../values/gather-memory.ts";
import type { DataType } from "../../values/types.ts";
import type { Partition } from "../partition.ts";

/** What a task holds back over all its buckets. Every piece costs messages, so pieces should be large. */
const HELD_BACK = 16 * MIB;
const LONGEST_PIECE = 65_536;

/** @param route Gives each row's destination, in an array that may be overwritten. */
export function deal(
  partition: Partition,
  types: readonly DataType[],
  { divisor, buckets }: Routing,
  route: (batch: Batch, allocate: Allocate) => Int32Array,
): Buckets<Batch> {
  return new Buckets(buckets, (put) => {
    const pieces = Array.from({ length: buckets }, () => BatchBuffer.borrow(types));
    const flush = (piece: BatchBuffer, bucket: number): void => {
      if (piece.length > 0) put(bucket, piece.finish());
      piece.clear();
    };
    const dealBatch = (batch: Batch, allocate: Allocate): boolean => {
      const targets = route(batch, allocate);
      for (let row = 0; row < targets.length; row++) {
        if (divisor > 1 || targets[row] >= buckets) targets[row] = Math.floor(targets[row] / divisor) % buckets;
      }
      const { rows, starts } = rowsByNumber(targets, buckets, allocate);
      pieces.forEach((piece, bucket) => {
        if (starts[bucket] === starts[bucket + 1]) return;
        piece.append(batch, rows.subarray(starts[bucket], starts[bucket + 1]));
        if (piece.length >= LONGEST_PIECE || piece.byteLength >= HELD_BACK / buckets) flush(piece, bucket);
      });
      return true;
    };
    const lease = { [Symbol.dispose]: (): void => pieces.forEach((piece) => piece[Symbol.dispose]()) };
    const sink = (batch: Batch): boolean => batch.length === 0 || withScratch((allocate) => dealBatch(batch, allocate));
    return withResource(lease, () => andThen(partition.drain(sink), () => pieces.forEach(flush)));
  });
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
