// A user's function on blocks that have a margin of their neighbours' values, which is then cut off again.
import { checkCount, DaskError, unknownName } from "../../base/errors.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { NumericType, Scalar, TypedArray } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { checkAxis } from "../../values/shape.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { padAxis } from "../indexing/pad.ts";
import { slice } from "../indexing/slice.ts";
import { copyOverlap } from "../tiling/copy-box.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { Axis } from "./axis.ts";
import { allocateBlock } from "./block.ts";
import { Chunkwise } from "./chunkwise.ts";
import type { ArrayExpr } from "./expr.ts";
import { cacheOf, callOnBlocks, type MapOptions, settle, type UserFunction } from "./map-blocks.ts";
import { whenSized } from "./staged.ts";

/** Dask's boundaries as NumPy's ways to pad. */
const PAD_MODES = { reflect: "symmetric", nearest: "edge", periodic: "wrap" } as const;

type Boundary = keyof typeof PAD_MODES | "none" | Scalar;

/** One for every axis, a list, or an object whose keys are axes. */
type ByAxis<T> = T | readonly T[] | Readonly<Record<number, T>>;

export interface OverlapOptions extends MapOptions {
  /** How many of its neighbours' values a block gets on each side. */
  readonly depth: ByAxis<number>;
  /** What lies beyond the array. By default `"none"`: the blocks at its edges have no margin there. */
  readonly boundary?: ByAxis<Boundary>;
}

interface Margin {
  readonly depth: number;
  readonly isPadded: boolean;
}

export const TRIM = defineOperation<{ dtype: NumericType; margins: readonly Margin[] }, Placement>(
  "array-trim",
  ({
    params: { dtype, margins },
    arg: {
      box,
      inputs: [{ shape }],
    },
    inputs,
    workspace,
  }) => {
    const start = margins.map(({ depth, isPadded }, at) => Math.max(box.start[at] - depth, isPadded ? -depth : 0));
    const data = allocateBlock(dtype, box.shape, workspace);
    copyOverlap({ data: inputs[0] as TypedArray, box: { start, shape } }, { data, box });
    return data;
  },
);

export function mapOverlap(array: ArrayExpr, fn: UserFunction, options: OverlapOptions): ArrayExpr {
  const { name, dtype } = settle("mapOverlap", options);
  const depths = byAxis("depth", options.depth, array, 0).map((depth) => checkCount("depth", depth));
  const boundaries = byAxis("boundary", options.boundary ?? "none", array, "none").map(checkBoundary);
  if (!array.isSized)
    return whenSized(name, [array], { chunks: array.chunks, dtype, cache: cacheOf(fn) }, ([x]) =>
      mapOverlap(x, fn, options),
    );

  const chunks = array.chunks.map((axis) => axis.withoutEmpty());
  const margins = depths.map((depth, at) => ({ depth, isPadded: boundaries[at] !== "none" }));
  const widened = depths.reduce(
    (source, depth, axis) => widen(source, axis, depth, boundaries[axis]),
    withChunks(array, chunks),
  );
  const mapped = callOnBlocks([widened], fn, widened.chunks, { name, dtype });
  return new Chunkwise([mapped], { name: "trim", chunks, dtype, operation: TRIM, params: { dtype, margins } });
}

function byAxis<T>(name: string, given: ByAxis<T>, { shape }: ArrayExpr, otherwise: T): T[] {
  if (typeof given !== "object" || given === null) return shape.map(() => given);
  if (Array.isArray(given) && given.length !== shape.length) {
    throw new DaskError(`${name} lists ${given.length} axes, but the array has ${shape.length}.`);
  }
  const values = shape.map(() => otherwise);
  for (const [axis, value] of Object.entries(given)) values[checkAxis(Number(axis), shape)] = value as T;
  return values;
}

function checkBoundary(boundary: Boundary): Boundary {
  const names = [...Object.keys(PAD_MODES), "none"];
  if (isScalar(boundary) || names.includes(boundary)) return boundary;
  throw unknownName("boundary", boundary, names, "A number fills the margin.");
}

/** Gives each chunk of an axis its margins. */
function widen(array: ArrayExpr, axis: number, depth: number, boundary: Boundary): ArrayExpr {
  const own = array.chunks[axis];
  if (depth === 0 || own.length === 0) return array;
  const [padded, shift] =
    boundary === "none"
      ? [array, 0]
      : [padAxis(array, axis, [depth, depth], isScalar(boundary) ? boundary : PAD_MODES[boundary]), depth];
  const pieces = own.sizes().map((size, chunk) => {
    const start = own.start(chunk) + shift;
    return slice(padded, axis, Math.max(start - depth, 0), start + size + depth);
  });
  const widened = Axis.of(pieces.map((piece) => piece.shape[axis]));
  return withChunks(concatenate(pieces, axis), array.chunks.with(axis, widened));
}
