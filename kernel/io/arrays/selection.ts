// The part of a stored array that a task reads, and how it is copied out of the pieces in which the array is stored.
import type { Box } from "../../array/plan/chunks.ts";
import type { Spread } from "../../compute/tiling/copy.ts";
import { offsetOf, type Shape, sizeOf, stridesOf, unravel } from "../../values/shape.ts";

/** Evenly spaced positions along one axis, ascending. */
export interface Span {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

export type Selection = readonly Span[];

export function selectBox({ start, shape }: Box): Selection {
  return shape.map((count, axis) => ({ start: start[axis], step: 1, count }));
}

export function selectAll(shape: Shape): Selection {
  return shape.map((count) => ({ start: 0, step: 1, count }));
}

export function countsOf(selection: Selection): number[] {
  return selection.map(({ count }) => count);
}

/** @param inner Picks among the positions of `outer`. */
export function within(outer: Selection, inner: Selection): Selection {
  return outer.map(({ start, step }, axis) => ({
    start: start + step * inner[axis].start,
    step: inner[axis].count > 1 ? step * inner[axis].step : 1,
    count: inner[axis].count,
  }));
}

/** The largest multiple of `grain` with at most `values` values, grown from the last axis so that it lies together. */
export function grown(grain: Shape, shape: Shape, values: number): number[] {
  const cell = grain.map((side, axis) => Math.max(1, Math.min(side, shape[axis])));
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const times = Math.max(1, Math.floor(values / sizeOf(cell)));
    cell[axis] = Math.max(1, Math.min(cell[axis] * times, shape[axis]));
    if (cell[axis] < shape[axis]) break;
  }
  return cell;
}

/** What a selection takes from one cell of a regular grid. */
export interface Part {
  /** The cell's position in the grid. */
  readonly cell: readonly number[];
  /** In the positions of the whole array. */
  readonly selection: Selection;
  /** Where its first value goes among those of the whole selection. */
  readonly first: number;
}

/** In row-major order. A cell that the selection steps over has no part. */
export function* partsOf(selection: Selection, cellShape: Shape): Generator<Part> {
  const along = selection.map((span, axis) => cutSpan(span, cellShape[axis]));
  const grid = along.map((cuts) => cuts.length);
  const strides = stridesOf(countsOf(selection));
  for (let index = 0; index < sizeOf(grid); index++) {
    const cuts = unravel(index, grid).map((at, axis) => along[axis][at]);
    const before = cuts.map((cut) => cut.before);
    yield {
      cell: cuts.map((cut) => cut.cell),
      selection: cuts.map((cut) => cut.span),
      first: offsetOf(before, strides),
    };
  }
}

function cutSpan({ start, step, count }: Span, side: number): { cell: number; span: Span; before: number }[] {
  const cuts = [];
  for (let before = 0; before < count;) {
    const position = start + before * step;
    const cell = Math.floor(position / side);
    const taken = Math.min(count - before, Math.ceil(((cell + 1) * side - position) / step));
    cuts.push({ cell, span: { start: position, step, count: taken }, before });
    before += taken;
  }
  return cuts;
}

/** Where a selection lies in a row-major array of this shape, whose first value is at `origin` in the whole. */
export function placeIn(shape: Shape, selection: Selection, origin?: readonly number[]): Omit<Spread, "bytes"> {
  const strides = stridesOf(shape);
  const start = selection.map((span, axis) => span.start - (origin?.[axis] ?? 0));
  return { first: offsetOf(start, strides), strides: strides.map((stride, axis) => stride * selection[axis].step) };
}
