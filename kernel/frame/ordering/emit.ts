import { MIB } from "../../base/sizes.ts";
import type { Sink } from "../../graph/stream.ts";
import { batchBytes } from "../../values/batch-buffer.ts";
import type { Batch } from "../../values/column.ts";
import { withScratch } from "../../values/gather-memory.ts";
import { takeRows } from "../../values/take.ts";

export { withScratch };

const LONGEST_BATCH = 65_536;
const LARGEST_BATCH = 16 * MIB;

/** How many rows fill a batch if each is made of a row of each of `sources`. */
export function rowsThatFit(...sources: Batch[]): number {
  const width = sources.reduce((total, source) => total + batchBytes(source) / Math.max(source.length, 1), 1);
  return Math.ceil(LARGEST_BATCH / width);
}

export function batchLength(...sources: Batch[]): number {
  return Math.min(LONGEST_BATCH, rowsThatFit(...sources));
}

/** Hands on the given rows in batches of the usual size, and says whether the sink wants more. */
export function emitRows(source: Batch, rows: Int32Array, sink: Sink<Batch>): boolean {
  const length = batchLength(source);
  for (let start = 0; start < rows.length; start += length) {
    if (!withScratch((allocate) => sink(takeRows(source, rows.subarray(start, start + length), allocate))))
      return false;
  }
  return true;
}

/** Hands on the rows that pass a test, which is put to each in order. */
export function emitWhere(source: Batch, isKept: (row: number) => boolean, sink: Sink<Batch>): boolean {
  return withScratch((allocate) => {
    const rows = allocate("int32", source.length) as Int32Array;
    let count = 0;
    for (let row = 0; row < source.length; row++) {
      rows[count] = row;
      count += Number(isKept(row));
    }
    if (count === 0) return true;
    return sink(count === source.length ? source : takeRows(source, rows.subarray(0, count), allocate));
  });
}
