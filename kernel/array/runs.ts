// A box in a larger array is a number of runs, each of which is contiguous there.
import { copyRange } from "../simd/tiles.ts";
import { offsetOf, type Shape, sizeOf, stridesOf } from "../values/shape.ts";
import type { Box } from "./chunks.ts";

/** Visits the offset of every position in `shape`, in row-major order. */
export function forEachOffset(shape: Shape, strides: readonly number[], visit: (offset: number) => void): void {
  const walk = (axis: number, offset: number): void => {
    if (axis === shape.length) visit(offset);
    else for (let i = 0; i < shape[axis]; i++) walk(axis + 1, offset + i * strides[axis]);
  };
  if (sizeOf(shape) > 0) walk(0, 0);
}

export function offsetsOf(shape: Shape, strides: readonly number[]): number[] {
  const offsets: number[] = [];
  forEachOffset(shape, strides, (offset) => offsets.push(offset));
  return offsets;
}

/** Splits a shape into the leading axes, which count the runs, and the length of one run. */
export function runsOf(shape: Shape, strides: readonly number[]): { outer: Shape; length: number } {
  let length = 1;
  let axis = shape.length;
  while (axis > 0 && (shape[axis - 1] === 1 || strides[axis - 1] === length)) length *= shape[--axis];
  return { outer: shape.slice(0, axis), length };
}

/** Copies a box of a whole array to a block of its own, or back. */
export function copyBox(
  direction: "to block" | "to whole",
  block: Buffer,
  whole: Buffer,
  box: Box,
  shape: Shape,
): void {
  if (block.length === 0) return;
  const size = block.length / sizeOf(box.shape);
  const strides = stridesOf(shape);
  const first = offsetOf(box.start, strides);
  const { outer, length } = runsOf(box.shape, strides);
  let inBlock = 0;
  forEachOffset(outer, strides, (offset) => {
    const inWhole = (first + offset) * size;
    if (direction === "to block") copyRange(block, inBlock, whole, inWhole, length * size);
    else copyRange(whole, inWhole, block, inBlock, length * size);
    inBlock += length * size;
  });
}
