// Reads an operand whose values lie in another order than a tile's, or far apart. A window of it is copied into the
// machine in its own order, in long runs, and each tile is picked from there while it is in the cache.
import { KIB, MIB } from "../base/sizes.ts";
import { itemSize } from "../simd/numeric-types.ts";
import type { TileInput } from "../simd/tile-code.ts";
import { allocateTile, TILE, type TileMachine, typeCode } from "../simd/tiles.ts";
import { offsetOf, type Shape, sizeOf } from "../values/shape.ts";
import { axesBySpeed, storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";

/** A window aims at what the second-level cache holds, within bounds on its runs, which must pay for their calls. */
const USUAL_WINDOW = 512 * KIB;
const SHORTEST_RUN = KIB / 2;
const LONGEST_RUN = 2 * KIB;
/** Copying a gap of this size costs less than another call. */
const GAP_BYTES = 128;
const LARGEST_WINDOW = 16 * MIB;
const CACHE_LINE = 64;

interface Layout {
  /** The axes that one run covers, and those that count the runs, each with the fastest first. */
  readonly inRun: readonly number[];
  readonly outer: readonly number[];
  /** The strides in the machine. */
  readonly staged: readonly number[];
  readonly length: number;
}

export function readThroughWindow(machine: TileMachine, tiling: Tiling, operand: Strided): TileInput["load"] {
  const { type, fill, first, strides } = operand;
  const size = itemSize(type);
  const axes = axesBySpeed(tiling.shape, strides);
  const window = chooseWindow(tiling, axes, strides, size);
  const { inRun, outer, staged, length } = layOut(window, axes, strides, size);
  const lowest = (shape: Shape): number =>
    inRun.reduce((offset, axis) => offset + Math.min(0, (shape[axis] - 1) * strides[axis]), 0);
  const originAddress = allocateTile(machine, length * size) - lowest(window) * size;
  const positions = storePositions(machine, tiling.tile, staged.slice(tiling.axis));

  function loadWindow(offset: number, shape: Shape): void {
    const span = inRun.reduce((values, axis) => values + (shape[axis] - 1) * Math.abs(strides[axis]), 1);
    const copy = (level: number, address: number, from: number): void => {
      if (level < 0) {
        for (let at = 0; at < span; at += TILE) fill(address + at * size, from + at, Math.min(TILE, span - at));
        return;
      }
      const axis = outer[level];
      for (let i = 0; i < shape[axis]; i++)
        copy(level - 1, address + i * staged[axis] * size, from + i * strides[axis]);
    };
    copy(outer.length - 1, originAddress + lowest(shape) * size, offset + lowest(shape));
  }

  const code = typeCode(type);
  const origin = window.map(() => 0);
  const within = tiling.position.map(() => 0);
  let loadedOffset = -1;
  return (address, count) => {
    for (let axis = 0; axis < within.length; axis++) {
      within[axis] = tiling.position[axis] % window[axis];
      origin[axis] = tiling.position[axis] - within[axis];
    }
    const offset = first + offsetOf(origin, strides);
    if (offset !== loadedOffset) {
      const shape = window.map((extent, axis) => Math.min(extent, tiling.shape[axis] - origin[axis]));
      loadWindow((loadedOffset = offset), shape);
    }
    machine.exports.gather(code, count, address, originAddress + offsetOf(within, staged) * size, positions);
  };
}

/** A tile, and as many of the next ones along the operand's fastest axis as make the runs long. */
function chooseWindow(tiling: Tiling, axes: readonly number[], strides: readonly number[], size: number): Shape {
  const tile = tiling.shape.map((_, axis) => tiling.tile[axis - tiling.axis] ?? 1);
  const [fastest] = axes;
  if (fastest > tiling.axis) return tile;
  const runs = sizeOf(tile) / tile[fastest];
  const runBytes = Math.min(Math.max(USUAL_WINDOW / runs, SHORTEST_RUN), LONGEST_RUN);
  const tiles = Math.ceil(runBytes / (size * Math.abs(strides[fastest]) * tile[fastest]));
  if (tiles === 1) return tile;
  const window = tile.with(fastest, Math.min(tiles * tile[fastest], tiling.shape[fastest]));
  for (const axis of tiling.hurry(fastest)) window[axis] = tiling.shape[axis];
  return layOut(window, axes, strides, size).length * size <= LARGEST_WINDOW ? window : tile;
}

function layOut(window: Shape, axes: readonly number[], strides: readonly number[], size: number): Layout {
  const staged = strides.map(() => 0);
  const outer = axes.filter((axis) => window[axis] > 1);
  const inRun: number[] = [];
  let span = 1;
  while (outer.length > 0 && (Math.abs(strides[outer[0]]) - span) * size <= GAP_BYTES) {
    const axis = outer.shift() as number;
    inRun.push(axis);
    staged[axis] = strides[axis];
    span += (window[axis] - 1) * Math.abs(strides[axis]);
  }
  // Runs that lie a power of two apart would compete for the same few lines of the cache.
  const pitch = span * size > CACHE_LINE ? span + CACHE_LINE / size : span;
  const runs = outer.map((axis) => window[axis]);
  outer.forEach((axis, level) => (staged[axis] = pitch * sizeOf(runs.slice(0, level))));
  return { inRun, outer, staged, length: pitch * sizeOf(runs) };
}
