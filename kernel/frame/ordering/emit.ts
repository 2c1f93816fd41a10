import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import type { Sink } from "../../graph/stream.ts";
import { Scratch } from "../../memory/scratch.ts";
import { type Allocate, allocateIn } from "../../values/allocate.ts";
import { batchBytes } from "../../values/batch-buffer.ts";
import type { Batch } from "../../values/column.ts";
import { takeRows } from "../../values/take.ts";

const LONGEST_BATCH = 65_536;
const LARGEST_BATCH = 8 * MIB;

/** How many rows a batch should have if each is made of a row of each of `sources`. */
export function batchLength(...sources: Batch[]): number {
  const width = sources.reduce((total, source) => total + batchBytes(source) / Math.max(source.length, 1), 1);
  return Math.min(LONGEST_BATCH, Math.ceil(LARGEST_BATCH / width));
}

const idleScratches: Scratch[] = [];

/** Lends memory that the thread has used before, until `use` returns. */
export function withScratch<T>(use: (allocate: Allocate) => T): T {
  checkStop();
  const scratch = idleScratches.pop() ?? new Scratch();
  const result = use(allocateIn(scratch.workspace));
  scratch.reset();
  idleScratches.push(scratch);
  return result;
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
