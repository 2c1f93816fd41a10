// What all kernels share: the sizes of the pieces that they take, and how they are told a type.
import { checkStop } from "../../base/stop.ts";
import { NUMERIC_TYPES, type NumericType } from "../../values/numeric-types.ts";
import type { Arena } from "./arena.ts";

/** The most values in a tile. The few tiles that a step touches then stay in the nearest caches. */
export const TILE = 4096;

/** The rows of one call. With so many, a large table stays in the cache through a pass, and calls cost next to nothing. */
export const SPAN = 65_536;

/** Takes a type's code, a count, the address of the result, and then its operands. */
export type Primitive = (type: number, count: number, out: number, ...operands: number[]) => void;

export function typeCode(type: NumericType): number {
  return NUMERIC_TYPES.indexOf(type);
}

export const CACHE_LINE = 64;

/** Memory for a tile of any type. */
export function allocateTile(arena: Arena): number {
  return arena.alloc(8 * TILE);
}

/** Visits the values of a block in tiles, each of which is a whole number of lanes. */
export function forEachTile(length: number, visit: (first: number, count: number) => void, laneLength = 1): void {
  const step = laneLength * Math.ceil(TILE / laneLength);
  for (let first = 0; first < length; first += step) {
    checkStop();
    visit(first, Math.min(step, length - first));
  }
}
