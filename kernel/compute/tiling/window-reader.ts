// Reads an operand whose values lie in another order than a tile's, or with gaps. A window of it is copied into the
// arena in long runs, and each tile is taken from there.
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import type { TileInput } from "../elementwise/tile-code.ts";
import type { Arena } from "../runtime/arena.ts";
import { typeCode } from "../runtime/tiles.ts";
import { storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";
import type { Window } from "./window.ts";

/** The side of the squares that the `transpose` primitive turns. */
const SQUARE = 4;
/** A transposed window is turned in strips that take this much from each of its runs. */
const STRIP_BYTES = 128;

/** Gives a tile as a `TileInput` does, given the address of its first value in the window. */
type TakeTile = (count: number, from: number) => number;

export function readThroughWindow(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  { type, fill, first, strides }: Strided,
  window: Window,
): TileInput {
  const size = itemSize(type);
  const { inRun, outer } = window;
  const { position } = tiling;
  const sides = Float64Array.from(window.shape);
  const lowest = (shape: Shape): number =>
    inRun.reduce((offset, axis) => offset + Math.min(0, (shape[axis] - 1) * strides[axis]), 0);
  const originAddress = arena.alloc(window.length * size) - lowest(window.shape) * size;
  const takeTile = transposing(arena, tiling, type, window) ?? gathering(arena, tiling, type, window.strides);

  const originOf = (axis: number): number =>
    axis < position.length ? Math.floor(position[axis] / sides[axis]) * sides[axis] : 0;

  function loadWindow(offset: number): void {
    const shape = window.shape.map((side, axis) => Math.min(side, tiling.shape[axis] - originOf(axis)));
    const span = inRun.reduce((values, axis) => values + (shape[axis] - 1) * Math.abs(strides[axis]), 1);
    const copy = (level: number, address: number, from: number): void => {
      if (level < 0) return fill(address, from, span);
      const axis = outer[level];
      const [count, addressStep, step] = [shape[axis], window.strides[axis] * size, strides[axis]];
      for (let i = 0; i < count; i++) copy(level - 1, address + i * addressStep, from + i * step);
    };
    copy(outer.length - 1, originAddress + lowest(shape) * size, offset + lowest(shape));
  }

  const [inOperand, inWindow] = [Float64Array.from(strides), Float64Array.from(window.strides)];
  let loadedOffset = -1;
  return (count) => {
    let offset = first;
    let within = 0;
    for (let axis = 0; axis < position.length; axis++) {
      const origin = originOf(axis);
      offset += origin * inOperand[axis];
      within += (position[axis] - origin) * inWindow[axis];
    }
    if (offset !== loadedOffset) loadWindow((loadedOffset = offset));
    return takeTile(count, originAddress + within * size);
  };
}

export function gathering(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  type: NumericType,
  strides: readonly number[],
): TakeTile {
  const [code, address] = [typeCode(type), tiling.allocate(arena)];
  const positions = storePositions(arena, tiling.tile, strides.slice(tiling.axis));
  return (count, from) => {
    arena.exports.gather(code, count, address, from, positions);
    return address;
  };
}

/**
 * For an operand whose neighbours lie along an axis that tiles follow one another on. A line is what a tile has at one
 * position of that axis. Some lines are turned at once, so that all of each cache line that is fetched is used.
 */
function transposing(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  type: NumericType,
  window: Window,
): TakeTile | undefined {
  const [axis] = window.inRun;
  if (window.strides[axis] !== 1 || axis !== tiling.fastest) return undefined;
  const isCut = axis === tiling.axis;
  const linesPerTile = isCut ? tiling.tile[0] : 1;
  const line = isCut ? tiling.tile.with(0, 1) : tiling.tile;
  const length = sizeOf(line);
  if (length < SQUARE) return undefined;

  const [code, size] = [typeCode(type), itemSize(type)];
  const positions = storePositions(arena, line, window.strides.slice(tiling.axis));
  const side = window.shape[axis];
  const stripLines = linesPerTile * Math.ceil(STRIP_BYTES / size / linesPerTile);
  const strip = arena.alloc((stripLines + SQUARE) * length * size);
  const even = size === 1 ? tiling.allocate(arena) : 0;
  return (count, from) => {
    const inWindow = (tiling.position[axis] % side) | 0;
    const inStrip = inWindow % stripLines;
    if (inStrip === 0) {
      const lines = Math.min(stripLines, side - inWindow);
      arena.exports.transpose(code, lines, strip, from, positions, length);
    }
    const start = strip + inStrip * length * size;
    if (start % 2 === 0) return start;
    arena.runtime.exports.copy(even, start, count * size);
    return even;
  };
}
