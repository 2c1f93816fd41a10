import { MIB } from "../../base/sizes.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { decodedBytes, RowSizes } from "../../compute/select/row-sizes.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { takeRows } from "../../compute/select/take.ts";
import type { Sink } from "../../graph/stream.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch } from "../../values/column.ts";

export const LONGEST_BATCH = 65_536;
const LONGEST_GATHER = 524_288;
const FULL_BYTES = 16 * MIB;

type Visit = (start: number, end: number, allocate: Allocate) => boolean;

/** How many of the source's rows fill a batch, on average. */
function rowsThatFit(source: Batch): number {
  return Math.ceil(FULL_BYTES / (1 + decodedBytes(source) / Math.max(source.length, 1)));
}

/** Hands on rows in batches of the usual size, and says whether the sink wants more. */
export function emitAll(source: Batch, sink: Sink<Batch>): boolean {
  return inSteps(0, source.length, Math.min(LONGEST_BATCH, rowsThatFit(source)), (start, end, allocate) =>
    sink(sliceRows(source, start, end, allocate)),
  );
}

export function emitRows(source: Batch, rows: Int32Array, sink: Sink<Batch>): boolean {
  const sizes = new RowSizes(source);
  // Many rows are taken at once, since a column that is gathered in one go stays in the cache.
  return inSteps(0, rows.length, Math.min(LONGEST_GATHER, rowsThatFit(source)), (first, last) => {
    const some = rows.subarray(first, last);
    return inBatches([[sizes, some]], (start, end, allocate) =>
      emitAll(takeRows(source, some.subarray(start, end), allocate), sink),
    );
  });
}

/**
 * Cuts rows that are about to be gathered side by side into pieces of bounded bytes, however unequal their lengths are.
 * @param sides Each has as many rows.
 */
export function inBatches(sides: readonly [RowSizes, rows: Int32Array][], visit: Visit): boolean {
  const largest = sides.reduce((total, [sizes]) => total + sizes.largest, 0);
  const cut = (start: number, end: number): boolean => {
    const count = end - start;
    const surelyFits = count === 1 || count * largest <= 2 * FULL_BYTES;
    const bytes = surelyFits
      ? 0
      : sides.reduce((sum, [sizes, rows]) => sum + sizes.bytesOf(rows.subarray(start, end)), 0);
    if (bytes <= 2 * FULL_BYTES) return withScratch((allocate) => visit(start, end, allocate));
    return inSteps(start, end, Math.ceil((count * FULL_BYTES) / bytes), cut);
  };
  return sides[0][1].length === 0 || cut(0, sides[0][1].length);
}

/** Cuts rows into even steps of at most `most`, each with scratch memory, until `visit` returns false. */
function inSteps(first: number, last: number, most: number, visit: Visit): boolean {
  const step = Math.ceil((last - first) / Math.ceil((last - first) / most));
  for (let start = first; start < last; start += step) {
    if (!withScratch((allocate) => visit(start, Math.min(start + step, last), allocate))) return false;
  }
  return true;
}

/** @param rows In order, with no repeats. */
export function emitAscending(source: Batch, rows: Int32Array, allocate: Allocate, sink: Sink<Batch>): boolean {
  return rows.length === 0 || sink(rows.length === source.length ? source : takeRows(source, rows, allocate));
}
