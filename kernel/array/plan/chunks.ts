// An array's grid of blocks. Blocks are numbered in row-major order.
import { config } from "../../base/config.ts";
import { checkCount, DaskError } from "../../base/errors.ts";
import { parseBytes } from "../../base/sizes.ts";
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { checkShape, formatShape, type Shape, sizeOf, stridesOf, unravel } from "../../values/shape.ts";
import { Axis } from "./axis.ts";

export type Chunks = readonly Axis[];

/** A size, -1 for the whole axis, null for the chunks that it has, "auto", a limit in bytes such as "64MiB", or a list of sizes. */
type AxisSpec = number | string | null | readonly number[];

/** One specification for every axis, or one for each. */
export type ChunkSpec = number | string | readonly AxisSpec[];

/** A rectangular part of an array. */
export interface Box {
  readonly start: readonly number[];
  readonly shape: Shape;
}

export function shapeOf(chunks: Chunks): number[] {
  return chunks.map((axis) => axis.length);
}

export function gridOf(chunks: Chunks): number[] {
  return chunks.map((axis) => axis.count);
}

export function blockCount(chunks: Chunks): number {
  return sizeOf(gridOf(chunks));
}

export function largestBlock(chunks: Chunks): number[] {
  return chunks.map((axis) => axis.largest);
}

export function boxOf(chunks: Chunks, block: number): Box {
  const position = unravel(block, gridOf(chunks));
  return {
    start: chunks.map((axis, at) => axis.start(position[at])),
    shape: chunks.map((axis, at) => axis.size(position[at])),
  };
}

export function blockAt(chunks: Chunks, position: readonly number[]): number {
  return chunks.reduce((block, axis, at) => block * axis.count + axis.chunkAt(position[at]), 0);
}

export function areSameChunks(a: Chunks, b: Chunks): boolean {
  return a.length === b.length && a.every((axis, at) => axis.equals(b[at]));
}

/** The chunks of a grid of blocks that have these shapes. */
export function chunksOfBlocks(grid: Shape, shapes: readonly Shape[]): Chunks {
  return stridesOf(grid).map((stride, at) =>
    Axis.of(Array.from({ length: grid[at] }, (_, chunk) => shapes[chunk * stride][at])),
  );
}

export function overlapOf(a: Box, b: Box): Box {
  const start = a.start.map((first, at) => Math.max(first, b.start[at]));
  const end = (box: Box, at: number): number => box.start[at] + box.shape[at];
  return { start, shape: start.map((first, at) => Math.max(0, Math.min(end(a, at), end(b, at)) - first)) };
}

/** Along each axis, the chunks that have some of a box's positions. */
function chunksMeeting(chunks: Chunks, { start, shape }: Box): number[][] {
  return chunks.map((axis, at) => {
    const first = axis.chunkAt(start[at]);
    const length = shape[at] === 0 ? 0 : axis.chunkAt(start[at] + shape[at] - 1) + 1 - first;
    return Array.from({ length }, (_, i) => first + i).filter((chunk) => axis.size(chunk) > 0);
  });
}

/** The blocks that have some of a box's values, in order. */
export function blocksMeeting(chunks: Chunks, box: Box): number[] {
  return chunksMeeting(chunks, box).reduce(
    (blocks, along, at) => blocks.flatMap((block) => along.map((chunk) => block * chunks[at].count + chunk)),
    [0],
  );
}

/** Where a block comes in `blocksMeeting`. */
export function rankAmongMeeting(chunks: Chunks, box: Box, block: number): number {
  const position = unravel(block, gridOf(chunks));
  return chunksMeeting(chunks, box).reduce((rank, along, at) => rank * along.length + along.indexOf(position[at]), 0);
}

/** The chunks of a result whose every block lies within one block of each operand. */
export function broadcastChunks(operands: readonly Chunks[]): Chunks {
  const ndim = Math.max(0, ...operands.map((chunks) => chunks.length));
  const join = (a: Axis, b: Axis): Axis => {
    if (a.length === b.length) return a.refine(b);
    if (a.length === 1 || b.length === 1) return a.length === 1 ? b : a;
    if (!a.isKnown || !b.isKnown) return a.refine(b);
    const shapes = operands.map((chunks) => formatShape(shapeOf(chunks))).join(" and ");
    throw new DaskError(`The shapes ${shapes} do not broadcast: from the last axis on, lengths must be equal or 1.`);
  };
  const joined = Array.from({ length: ndim }, (_, at) =>
    operands.flatMap((chunks) => chunks.at(at - ndim) ?? []).reduce(join),
  );
  checkShape("shape", shapeOf(joined.filter((axis) => axis.isKnown)));
  return joined;
}

/** @param current What null stands for. Without them, it is the whole axis. */
export function normalizeChunks(
  spec: ChunkSpec | undefined,
  shape: Shape,
  type: NumericType,
  current?: Chunks,
): Chunks {
  const specs = specsPerAxis(spec ?? "auto", shape);
  const texts = specs.filter((each) => typeof each === "string" && each !== "auto") as string[];
  const limits = new Set(texts.map((text) => parseBytes('chunks, if it is text other than "auto",', text)));
  if (limits.size > 1) throw new DaskError(`chunks may name one size in bytes, not ${texts.join(" and ")}.`);
  const [limit = parseBytes("array.chunk-size", config.get("array.chunk-size"))] = limits;
  const given = specs.map((each, at) => {
    if (each === null && current) return current[at];
    return typeof each === "string" ? undefined : givenAxis(each, shape[at], at);
  });
  return chooseTheRest(given, shape, limit / itemSize(type));
}

export function specsPerAxis(spec: ChunkSpec, shape: Shape): readonly AxisSpec[] {
  if (!Array.isArray(spec)) return shape.map(() => spec as AxisSpec);
  if (spec.length === shape.length) return Array.from(spec as AxisSpec[]);
  if (shape.length === 1) return [spec as number[]];
  throw new DaskError(
    `chunks has ${spec.length} entries, but the shape ${formatShape(shape)} has ${shape.length} axes.`,
  );
}

function givenAxis(spec: Exclude<AxisSpec, string>, length: number, at: number): Axis {
  if (spec === null || spec === -1 || (spec === 0 && length === 0)) return Axis.even(length);
  if (!Array.isArray(spec)) return Axis.even(length, checkCount("A chunk size other than -1", spec, 1));
  const sizes = Array.from(spec, (size) => checkCount("A chunk size", size));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total !== length)
    throw new DaskError(`The chunks of axis ${at} add up to ${total}, but its length is ${length}.`);
  return length === 0 && sizes.length === 0 ? Axis.even(0) : Axis.of(sizes);
}

/** Gives the open axes equal sides, so that a block has at most `values` values. A short axis leaves room to the rest. */
export function chooseTheRest(given: readonly (Axis | undefined)[], shape: Shape, values: number): Chunks {
  const chunks = [...given];
  const open = [...shape.keys()].filter((at) => !given[at]).sort((a, b) => shape[a] - shape[b]);
  let capacity = values / sizeOf(given.map((axis) => axis?.largest || 1));
  for (const [done, at] of open.entries()) {
    const sides = open.length - done;
    const nearest = Math.round(capacity ** (1 / sides));
    const side = Math.max(1, nearest ** sides > capacity ? nearest - 1 : nearest);
    // The same side throughout lets the blocks of a square matrix meet those of its transpose without slivers.
    for (const other of open.slice(done)) chunks[other] = Axis.even(shape[other], side);
    if (shape[at] >= side) break;
    capacity /= shape[at] || 1;
  }
  return chunks as Chunks;
}
