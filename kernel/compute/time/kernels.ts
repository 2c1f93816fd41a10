// The exports of `assembly/`, whose files document each.
import type { Arena, Primitives } from "../runtime/arena.ts";

export type TimeKernels = Primitives<
  "dateFields" | "zoneOffsets" | "formatTimeColumn" | "parseTimeColumn" | "int96Ticks"
>;

/** A cache for the kernels in `by-day.ts`. Day 0 can only be in the first entry, so the zeros in the others match no day. */
export function emptyDayCache(arena: Arena, days: number, entryLength: number): Int32Array {
  return (arena.allocate("int32", days * entryLength) as Int32Array).fill(0).fill(-1, 0, 1);
}
