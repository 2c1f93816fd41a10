import { MIB } from "../../base/sizes.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { batchBytes } from "../../compute/select/batch-buffer.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { takeRows } from "../../compute/select/take.ts";
import type { Sink } from "../../graph/stream.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch } from "../../values/column.ts";

const LONGEST_BATCH = 65_536;
const LONGEST_GATHER = 524_288;
const LARGEST_BATCH = 16 * MIB;

/** How many rows fill a batch if each is made of a row of each of `sources`. */
export function rowsThatFit(...sources: Batch[]): number {
  const width = sources.reduce((total, source) => total + batchBytes(source) / Math.max(source.length, 1), 1);
  return Math.ceil(LARGEST_BATCH / width);
}

export function batchLength(...sources: Batch[]): number {
  return Math.min(LONGEST_BATCH, rowsThatFit(...sources));
}

/** Hands on rows in batches of the usual size, and says whether the sink wants more. */
export function emitAll(source: Batch, sink: Sink<Batch>): boolean {
  return inSteps(source.length, batchLength(source), (start, end, allocate) =>
    sink(sliceRows(source, start, end, allocate)),
  );
}

export function emitRows(source: Batch, rows: Int32Array, sink: Sink<Batch>): boolean {
  // Many rows are taken at once, since a column that is gathered in one go stays in the cache.
  return inSteps(rows.length, Math.min(LONGEST_GATHER, rowsThatFit(source)), (start, end, allocate) =>
    emitAll(takeRows(source, rows.subarray(start, end), allocate), sink),
  );
}

/** Cuts `count` rows into even steps of at most `most`, each with scratch memory, until `visit` returns false. */
function inSteps(
  count: number,
  most: number,
  visit: (start: number, end: number, allocate: Allocate) => boolean,
): boolean {
  const step = Math.ceil(count / Math.ceil(count / most));
  for (let start = 0; start < count; start += step) {
    if (!withScratch((allocate) => visit(start, Math.min(start + step, count), allocate))) return false;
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
    return emitAscending(source, rows.subarray(0, count), allocate, sink);
  });
}

/** @param rows In order, with no repeats. */
export function emitAscending(source: Batch, rows: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
  return rows.length === 0 || sink(rows.length === source.length ? source : takeRows(source, rows, allocate));
}
