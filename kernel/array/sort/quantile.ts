// Exact quantiles, interpolated linearly.
import { DaskError } from "../../base/errors.ts";
import { eventually, type Steps, wait } from "../../base/eventually.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { Operand } from "../../compute/runtime/operand.ts";
import { forEachTile } from "../../compute/runtime/tiles.ts";
import type { SortKernels } from "../../compute/sort/kernels.ts";
import { defineOperation } from "../../graph/operation.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import { NDArray } from "../../values/ndarray.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { expandDims, moveaxis, transpose } from "../indexing/axes.ts";
import { inAnyOrder, mergeAxes } from "../indexing/reshape.ts";
import { indexAxis } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import { astype } from "../plan/blockwise.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fromArray } from "../plan/from-array.ts";
import { FromBlocks } from "../plan/from-blocks.ts";
import { layerOf, Staged, whenSized } from "../plan/staged.ts";
import { planReduction, reduce, type ReduceOptions } from "../reduce/reductions.ts";
import type { Placement } from "../tiling/expression.ts";
import { laneLength, longestLane, mapLanes, withAxis } from "./lanes.ts";
import { bySampling, bySorting, numbersOf } from "./ranks.ts";

export type QuantileName = "median" | "quantile" | "nanmedian" | "nanquantile";

interface Wanted {
  readonly fractions: readonly number[];
  readonly skipsNaN: boolean;
}

/** For more quantiles than this, sorting a lane is quicker than selecting each. */
const MOST_SELECTED = 4;

/** @param ranked Gives the value that has a rank among `count` that are not NaN. */
function interpolate(fraction: number, count: number, ranked: (rank: number) => number): number {
  const position = fraction * (count - 1);
  const share = position - Math.floor(position);
  const low = ranked(Math.floor(position));
  const high = ranked(Math.ceil(position));
  if (low === high) return low;
  return Number.isFinite(high - low) ? low + (high - low) * share : low * (1 - share) + high * share;
}

export const QUANTILES = defineOperation<Wanted, Placement>("array-quantiles", ({ params, arg, inputs, workspace }) => {
  const { fractions, skipsNaN } = params;
  const length = laneLength(arg);
  const block = allocateBlock("float64", arg.box.shape, workspace) as Float64Array;
  using arena = new Arena<SortKernels>();
  const source = new Operand(arena, inputs[0] as Float64Array);
  const spare = arena.alloc(8 * length);
  const isSorted = fractions.length > MOST_SELECTED;
  let next = 0;

  function takeQuantiles(loaded: Float64Array, start: number): void {
    const lane = loaded.byteOffset + 8 * start;
    const count = arena.exports.moveNaNLast(length, lane);
    const isMissing = skipsNaN ? count === 0 : count < length;
    if (isSorted && !isMissing) arena.exports.sortRanks(count, lane, spare, 0, count);
    for (const fraction of fractions) {
      const rank = Math.floor(fraction * (count - 1));
      if (!isSorted && !isMissing) arena.exports.sortRanks(count, lane, spare, rank, rank + 2);
      block[next++] = isMissing ? NaN : interpolate(fraction, count, (at) => loaded[start + at]);
    }
  }

  const takeTile = (first: number, count: number): void => {
    const loaded = arena.view("float64", source.copy(first, count), count) as Float64Array;
    for (let start = 0; start < count; start += length) takeQuantiles(loaded, start);
  };
  forEachTile(source.values.length, takeTile, length);
  return block;
});

/** A list of fractions gives the result a first axis. */
export function quantile(
  name: QuantileName,
  array: ArrayExpr,
  q: number | readonly number[],
  options: ReduceOptions = {},
): ArrayExpr {
  const fractions = [q].flat();
  if (!fractions.every((fraction) => typeof fraction === "number" && fraction >= 0 && fraction <= 1)) {
    throw new DaskError(`${name} needs a fraction from 0 to 1, or a list of them, not ${String(q)}.`);
  }
  const { axes, chunks, keepdims } = planReduction(array, options);
  const dtype = isFloat(array.dtype) ? array.dtype : "float64";
  const outline = { chunks: Array.isArray(q) ? [Axis.even(q.length), ...chunks] : chunks, dtype };
  if (!array.isSized) return whenSized(name, [array], outline, ([sized]) => quantile(name, sized, q, options));
  if (array.size === 0 || fractions.length === 0) return filled(name, NaN, dtype, outline.chunks);

  const found = ofLanes(lanesOf(astype(array, "float64"), axes), { fractions, skipsNaN: name.startsWith("nan") });
  const shaped = astype(expandDims(found, keepdims ? axes : []), dtype);
  return Array.isArray(q) ? moveaxis(shaped, -1, 0) : indexAxis(shaped, shaped.ndim - 1, 0);
}

/** Makes one last axis of these. */
function lanesOf(array: ArrayExpr, axes: readonly number[]): ArrayExpr {
  if (axes.length === array.ndim) return inAnyOrder(array);
  const kept = [...array.shape.keys()].filter((axis) => !axes.includes(axis));
  return mergeAxes(transpose(array, [...kept, ...axes]), kept.length, axes.length);
}

function ofLanes(lanes: ArrayExpr, params: Wanted): ArrayExpr {
  const axis = lanes.ndim - 1;
  const last = Axis.even(params.fractions.length);
  if (lanes.shape[axis] <= longestLane()) {
    return mapLanes([withAxis(lanes, axis)], { name: "quantile", operation: QUANTILES, params, last });
  }
  const outline = { chunks: lanes.chunks.with(axis, last), dtype: lanes.dtype };
  return new Staged("quantile", [lanes], outline, ([own], stage) => eventually(ofLongLanes(own, params, stage)));
}

function* ofLongLanes(given: ArrayExpr, { fractions, skipsNaN }: Wanted, stage: Stage): Steps<ArrayExpr> {
  const lanes = new FromBlocks(yield* wait(hold(yield* layerOf(given, stage), stage)), given.chunks, given.dtype);
  const length = lanes.shape[lanes.ndim - 1];
  const counts = yield* numbersOf(reduce("count", lanes, { axis: -1 }), stage);
  const quantiles = (valueAt: (index: number) => number): number[] =>
    counts.flatMap((count, lane) => {
      const isMissing = skipsNaN ? count === 0 : count < length;
      const ranked = (rank: number): number => valueAt(lane * length + rank);
      return fractions.map((fraction) => (isMissing ? NaN : interpolate(fraction, count, ranked)));
    });
  const needed: number[] = [];
  quantiles((index) => needed.push(index));
  const isFew = lanes.ndim === 1 && fractions.length <= MOST_SELECTED && needed.length > 0;
  const found = yield* isFew ? bySampling(lanes, counts[0], needed, stage) : bySorting(lanes, needed, stage);
  let next = 0;
  const values = Float64Array.from(quantiles(() => found[next++]));
  return fromArray(new NDArray(values, lanes.shape.with(-1, fractions.length)));
}
