// Users' functions on values and on blocks.
import { checkCount, DaskError } from "../../base/errors.ts";
import { andThen } from "../../base/eventually.ts";
import { converterTo } from "../../compute/elementwise/ir.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type Caching, ResultCache } from "../../plan/cache.ts";
import { keepsNothing } from "../../shipping/delivery.ts";
import { itemOf, NDArray } from "../../values/ndarray.ts";
import { isFloat, type NumericType, type Scalar, type TypedArray } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { checkAxes } from "../../values/shape.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { Axis } from "./axis.ts";
import { allocateBlock } from "./block.ts";
import { broadcastChunks, type Chunks, gridOf, shapeOf } from "./chunks.ts";
import { Chunkwise } from "./chunkwise.ts";
import type { ArrayExpr } from "./expr.ts";
import { FromBlocks } from "./from-blocks.ts";
import { forUser, whileLending } from "./lent-arrays.ts";
import { whenSized } from "./staged.ts";
import { checkNotRounded, describeValue, fromUser } from "./user-block.ts";

export interface MapOptions {
  /** The type of the result. By default, `"float64"`. */
  readonly dtype?: NumericType;
  /** The name of the tasks. */
  readonly name?: string;
}

export interface MapBlocksOptions extends MapOptions {
  /** For each axis of the result: the size of every block, a list of sizes, or null for no change. */
  readonly chunks?: readonly (number | readonly number[] | null)[];
  /** Axes that the function removes. Its blocks are whole along them. */
  readonly dropAxis?: number | readonly number[];
  /** Where the result has axes that the function adds, of length 1 unless `chunks` says otherwise. */
  readonly newAxis?: number | readonly number[];
}

/** Where a block lies in its array. */
export interface BlockInfo {
  readonly start: readonly number[];
}

export type UserFunction = (...args: never[]) => unknown;

interface Types {
  readonly name: string;
  readonly from: readonly NumericType[];
  readonly dtype: NumericType;
  /** The argument after the blocks, if it is not a `BlockInfo`. */
  readonly extra?: unknown;
}

const MAP_VALUES = defineOperation<Types, Placement>("array-map", ({ params, arg, inputs, user, workspace }) => {
  const [values, fn] = [inputs[0] as TypedArray, user as (value: Scalar) => unknown];
  const { name, from, dtype } = params;
  const block = allocateBlock(dtype, arg.box.shape, workspace);
  const [convert, takesNumbers] = [converterTo(dtype), isFloat(dtype)];
  const hasNumbers = from[0] !== "bool" && typeof values[0] === "number";
  for (let i = 0; i < block.length; i++) {
    const result = fn(hasNumbers ? values[i] : itemOf(values, from[0], i));
    if (typeof result === "bigint" && dtype === "float64") checkNotRounded(result, name);
    if (takesNumbers && typeof result === "number") block[i] = result;
    else if (isScalar(result)) block[i] = convert(result);
    else throw new DaskError(`${name} must give a number, a bigint or a boolean, not ${describeValue(result)}.`);
  }
  return block;
});

const MAP_BLOCKS = defineOperation<Types, Placement>("array-map-blocks", ({ params, arg, inputs, user, workspace }) => {
  const [fn] = user as [(...args: unknown[]) => unknown];
  const { name, from, dtype, extra = { start: arg.inputs[0].start } } = params;
  const blocks = inputs as TypedArray[];
  const advice = "If a function of mapBlocks changes the shape, say so with chunks, dropAxis or newAxis.";
  const call = (): unknown => fn(...blocks.map((block, at) => forUser(block, arg.inputs[at].shape, from[at])), extra);
  const take = (result: unknown): TypedArray => fromUser(result, arg.box.shape, dtype, name, advice);
  return keepsNothing(user as object) ? whileLending(blocks, workspace, () => take(call())) : andThen(call(), take);
});

/** Fills in what is not said of a function. */
export function settle(caller: string, { dtype = "float64", name = caller }: MapOptions): Required<MapOptions> {
  if (name === "") throw new DaskError("name must be a text that is not empty.");
  return { name, dtype };
}

/** For the node that calls these functions. */
export function cacheOf(...functions: unknown[]): ResultCache {
  return new ResultCache(functions, cachingOf);
}

function cachingOf(expr: ArrayExpr): Caching {
  const { chunks, dtype, isSized } = expr;
  return { expr, type: dtype, isByBlock: isSized, read: (blocks) => new FromBlocks(blocks, chunks, dtype) };
}

export function map(array: ArrayExpr, fn: UserFunction, options: MapOptions = {}): ArrayExpr {
  const outline = { ...settle("map", options), chunks: array.chunks, cache: cacheOf(fn) };
  if (!array.isSized) return whenSized(outline.name, [array], outline, ([sized]) => map(sized, fn, options));
  const params = { name: outline.name, from: [array.dtype], dtype: outline.dtype };
  return new Chunkwise([array], { ...outline, operation: MAP_VALUES, params, user: fn });
}

/** Calls a function on one block of each array for each of `chunks`. */
export function callOnBlocks(
  arrays: readonly ArrayExpr[],
  fn: UserFunction,
  chunks: Chunks,
  call: Omit<Types, "from">,
): ArrayExpr {
  const params = { ...call, from: arrays.map((array) => array.dtype) };
  // The class travels by name, so a worker loads the library, which gives the blocks their methods.
  const user = [fn, NDArray];
  const grid = gridOf(broadcastChunks(arrays.map((array) => array.chunks)));
  return new Chunkwise(arrays, {
    name: call.name,
    dtype: call.dtype,
    chunks,
    grid,
    operation: MAP_BLOCKS,
    params,
    user,
    cache: cacheOf(fn),
  });
}

export function mapBlocks(arrays: readonly ArrayExpr[], fn: UserFunction, options: MapBlocksOptions = {}): ArrayExpr {
  const { name, dtype } = settle("mapBlocks", options);
  if (arrays.length === 0) throw new DaskError("mapBlocks needs at least one array.");
  const joined = broadcastChunks(arrays.map((array) => array.chunks));
  const dropped = checkAxes(options.dropAxis ?? [], shapeOf(joined));
  const chunks = resultChunks(
    joined.filter((_, axis) => !dropped.includes(axis)),
    options,
  );
  if (!arrays.every((array) => array.isSized)) {
    return whenSized(name, arrays, { chunks, dtype, cache: cacheOf(fn) }, (sized) => mapBlocks(sized, fn, options));
  }
  const common = joined.map((axis, at) => (dropped.includes(at) ? Axis.even(axis.length) : axis));
  const aligned = arrays.map((array) => {
    const own = common.slice(common.length - array.ndim);
    return withChunks(
      array,
      own.map((axis, at) => (axis.length === array.shape[at] ? axis : Axis.even(1))),
    );
  });
  return callOnBlocks(aligned, fn, chunks, { name, dtype });
}

function resultChunks(kept: Chunks, { newAxis = [], chunks: sizes }: MapBlocksOptions): Chunks {
  const shape = [...shapeOf(kept), ...[newAxis].flat()];
  const added = checkAxes(newAxis, shape);
  let next = 0;
  const chunks = shape.map((_, at) => (added.includes(at) ? Axis.even(1) : kept[next++]));
  if (sizes === undefined) return chunks;
  if (sizes.length !== chunks.length)
    throw new DaskError(`chunks needs an entry for each of the ${chunks.length} axes of the result.`);
  return chunks.map((axis, at) => {
    const given = sizes[at];
    if (given === null) return axis;
    const list = typeof given === "object" ? given : Array<number>(axis.count).fill(given);
    if (list.length === axis.count) return Axis.of(list.map((size) => checkCount("A chunk size", size)));
    throw new DaskError(`Axis ${at} has ${axis.count} blocks, but chunks lists ${list.length} sizes for it.`);
  });
}
