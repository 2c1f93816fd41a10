// A window is the part of an operand that some neighbouring tiles read. It lies in the arena in the operand's own order.
import { KIB, MIB } from "../../base/sizes.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { CACHE_LINE } from "../runtime/tiles.ts";
import type { Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";

/** Each run costs a call, and a wait for its page and its first bytes. Long ones pay for a window in the farthest cache. */
const USUAL_WINDOW = 4 * MIB;
const SHORTEST_RUN = 2 * KIB;
const LONGEST_RUN = 8 * KIB;
/** Copying a gap of this size costs less than another call. */
const GAP_BYTES = 128;
const LARGEST_WINDOW = 16 * MIB;

export interface Window {
  readonly shape: Shape;
  /** The axes that one run covers, and those that count the runs, each with the fastest first. */
  readonly inRun: readonly number[];
  readonly outer: readonly number[];
  /** The strides in the arena. */
  readonly strides: readonly number[];
  /** The room that it takes there, in values. */
  readonly length: number;
}

/** A tile, and as many of the next ones along the operand's fastest axis as make the runs long. */
export function chooseWindow(tiling: Tiling, { type, strides }: Strided): Window {
  const size = itemSize(type);
  const axes = axesBySpeed(tiling.shape, strides);
  const tile = tiling.shape.map((_, axis) => tiling.tile[axis - tiling.axis] ?? 1);
  const ofTile = layOut(tile, axes, strides, size);
  const [fastest] = axes;
  const step = Math.abs(strides[fastest]) * size;
  const run = Math.min(Math.max(USUAL_WINDOW / (sizeOf(tile) / tile[fastest]), SHORTEST_RUN), LONGEST_RUN);
  if (fastest > tiling.axis || step > GAP_BYTES || step * tile[fastest] >= run) return ofTile;

  const length = tiling.shape[fastest];
  const shape = [...tile];
  for (const axis of tiling.hurry(fastest)) shape[axis] = tiling.shape[axis];
  for (let windows = Math.max(Math.round((length * step) / run), 1); ; windows *= 2) {
    const tiles = Math.ceil(length / windows / tile[fastest]);
    if (tiles === 1) return ofTile;
    const window = layOut(shape.with(fastest, Math.min(tiles * tile[fastest], length)), axes, strides, size);
    if (window.length * size <= LARGEST_WINDOW) return window;
  }
}

/** The axes along which an operand changes, from that with the shortest stride on. */
function axesBySpeed(shape: Shape, strides: readonly number[]): number[] {
  const axes = [...strides.keys()].filter((axis) => strides[axis] !== 0 && shape[axis] > 1);
  return axes.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]));
}

function layOut(shape: Shape, axes: readonly number[], strides: readonly number[], size: number): Window {
  const staged = strides.map(() => 0);
  const outer = axes.filter((axis) => shape[axis] > 1);
  const inRun: number[] = [];
  let span = 1;
  while (outer.length > 0 && (Math.abs(strides[outer[0]]) - span) * size <= GAP_BYTES) {
    const axis = outer.shift() as number;
    inRun.push(axis);
    staged[axis] = strides[axis];
    span += (shape[axis] - 1) * Math.abs(strides[axis]);
  }
  // Runs lie an odd number of cache lines apart, so that they do not compete for the same few places in the cache.
  const perLine = CACHE_LINE / size;
  const pitch = span > perLine ? (Math.ceil(span / perLine) | 1) * perLine : span;
  const runs = outer.map((axis) => shape[axis]);
  outer.forEach((axis, level) => (staged[axis] = pitch * sizeOf(runs.slice(0, level))));
  return { shape, inRun, outer, strides: staged, length: pitch * sizeOf(runs) };
}
