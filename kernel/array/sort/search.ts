// The order of sorted arrays, in which NaN is last.
import type { TypedArray } from "../../values/numeric-types.ts";

export type Value = number | bigint;

export function isBefore(a: Value, b: Value): boolean {
  return a < b || (b !== b && a === a);
}

/** How many of the sorted values come before one, and on the right side also how many equal it. */
export function searchSorted(sorted: TypedArray, value: Value, side: "left" | "right"): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (side === "left" ? isBefore(sorted[middle], value) : !isBefore(value, sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
