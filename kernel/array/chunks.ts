// An array's grid of blocks. Blocks are numbered in row-major order.
import { config } from "../base/config.ts";
import { checkCount, DaskError } from "../base/errors.ts";
import { parseBytes } from "../base/sizes.ts";
import { itemSize, type NumericType } from "../simd/numeric-types.ts";
import { checkShape, formatShape, type Shape, sizeOf, unravel } from "../values/shape.ts";
import { Axis } from "./axis.ts";

export type Chunks = readonly Axis[];

/** A size, -1 or null for the whole axis, "auto", a limit in bytes such as "64MiB", or a list of sizes. */
type AxisSpec = number | string | null | readonly number[];

/** One spelling for every axis, or one for each. */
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

/** The block that holds a position of an array to which this one is broadcast. */
export function blockAt(chunks: Chunks, position: readonly number[]): number {
  const own = position.slice(position.length - chunks.length);
  return chunks.reduce((block, axis, at) => block * axis.count + axis.chunkAt(axis.length === 1 ? 0 : own[at]), 0);
}

/** The chunks of a result whose every block lies within one block of each operand. */
export function broadcastChunks(operands: readonly Chunks[]): Chunks {
  const ndim = Math.max(0, ...operands.map((chunks) => chunks.length));
  const join = (a: Axis, b: Axis): Axis => {
    if (a.length === b.length) return a.refine(b);
    if (a.length === 1 || b.length === 1) return a.length === 1 ? b : a;
    const shapes = operands.map((chunks) => formatShape(shapeOf(chunks))).join(" and ");
    throw new DaskError(`The shapes ${shapes} do not broadcast: from the last axis on, lengths must be equal or 1.`);
  };
  const joined = Array.from({ length: ndim }, (_, at) =>
    operands.flatMap((chunks) => chunks.at(at - ndim) ?? []).reduce(join),
  );
  checkShape("shape", shapeOf(joined));
  return joined;
}

export function normalizeChunks(spec: ChunkSpec | undefined, shape: Shape, type: NumericType): Chunks {
  const specs = perAxis(spec ?? "auto", shape);
  const texts = specs.filter((each) => typeof each === "string" && each !== "auto") as string[];
  const limits = new Set(texts.map((text) => parseBytes('chunks, if it is text other than "auto",', text)));
  if (limits.size > 1) throw new DaskError(`chunks may name one size in bytes, not ${texts.join(" and ")}.`);
  const [limit = parseBytes("array.chunk-size", config.get("array.chunk-size"))] = limits;
  const given = specs.map((each, at) => (typeof each === "string" ? undefined : givenAxis(each, shape[at], at)));
  return chooseTheRest(given, shape, limit / itemSize(type));
}

function perAxis(spec: ChunkSpec, shape: Shape): readonly AxisSpec[] {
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
function chooseTheRest(given: readonly (Axis | undefined)[], shape: Shape, values: number): Chunks {
  const chunks = [...given];
  const open = [...shape.keys()].filter((at) => !given[at]).sort((a, b) => shape[a] - shape[b]);
  let room = values / sizeOf(given.map((axis) => axis?.largest || 1));
  for (const [done, at] of open.entries()) {
    const sides = open.length - done;
    const nearest = Math.round(room ** (1 / sides));
    const side = Math.max(1, nearest ** sides > room ? nearest - 1 : nearest);
    chunks[at] = Axis.even(shape[at], side);
    room /= chunks[at].largest || 1;
  }
  return chunks as Chunks;
}
