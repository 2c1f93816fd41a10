// Shapes, and the arithmetic of row-major positions.
import { checkCount, DaskError } from "../base/errors.ts";

export type Shape = readonly number[];

/** As in NumPy. */
export const MOST_DIMENSIONS = 64;

/** A bare number is the length of the only axis. */
export function checkShape(name: string, shape: number | Shape): Shape {
  const lengths: unknown[] = Array.isArray(shape) ? shape : [shape];
  if (lengths.length > MOST_DIMENSIONS) throw new DaskError(`An array has at most ${MOST_DIMENSIONS} dimensions.`);
  const checked = Array.from(lengths, (length) => checkCount(`Each length in ${name}`, length));
  if (Number.isSafeInteger(sizeOf(checked.filter(Boolean)))) return Object.freeze(checked);
  throw new DaskError(`The shape ${formatShape(checked)} is too large: an array has fewer than 2^53 values.`);
}

/** A negative axis counts from the end. */
export function checkAxis(axis: number, shape: Shape): number {
  if (Number.isInteger(axis) && axis >= -shape.length && axis < shape.length)
    return (axis + shape.length) % shape.length;
  throw new DaskError(`There is no axis ${String(axis)} in an array of shape ${formatShape(shape)}.`);
}

/** None stands for all. */
export function checkAxes(axis: number | readonly number[] | null | undefined, shape: Shape): number[] {
  if (axis === undefined || axis === null) return [...shape.keys()];
  const axes = Array.from(Array.isArray(axis) ? (axis as number[]) : [axis as number], (each) =>
    checkAxis(each, shape),
  );
  if (new Set(axes).size < axes.length) throw new DaskError(`The axes ${String(axis)} name one axis twice.`);
  return axes;
}

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function formatShape(shape: Shape): string {
  return `[${shape.join(", ")}]`;
}

/** How many values apart the neighbours along each axis are. */
export function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

export function offsetOf(position: readonly number[], strides: readonly number[]): number {
  let offset = 0;
  for (let axis = 0; axis < position.length; axis++) offset += position[axis] * strides[axis];
  return offset;
}

/** The position of a flat index. */
export function unravel(index: number, shape: Shape): number[] {
  return stridesOf(shape).map((stride, axis) => Math.floor(index / stride) % shape[axis]);
}

/** The offset of every position in `shape`, in row-major order. */
export function allOffsets(shape: Shape, strides: readonly number[]): number[] {
  const offsets: number[] = [];
  const walk = (axis: number, offset: number): void => {
    if (axis === shape.length) offsets.push(offset);
    else for (let i = 0; i < shape[axis]; i++) walk(axis + 1, offset + i * strides[axis]);
  };
  walk(0, 0);
  return offsets;
}

/** Splits a shape into the leading axes, which count the runs, and the length of one run. */
export function runsOf(shape: Shape, strides: readonly number[]): { outer: Shape; length: number } {
  let length = 1;
  let axis = shape.length;
  while (axis > 0 && (shape[axis - 1] === 1 || strides[axis - 1] === length)) length *= shape[--axis];
  return { outer: shape.slice(0, axis), length };
}
