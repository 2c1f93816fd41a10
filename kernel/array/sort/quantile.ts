// Exact quantiles, interpolated linearly.
import { DaskError } from "../../base/errors.ts";
import { eventually, type Steps, wait } from "../../base/eventually.ts";
import { neighbourRanks, quantilesBetween, quantilesOfLanes, type QuantileSpec } from "../../compute/sort/quantile.ts";
import { defineOperation } from "../../graph/operation.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import { NDArray } from "../../values/ndarray.ts";
import { isFloat, type TypedArray } from "../../values/numeric-types.ts";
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

/** For more quantiles than this, sorting a long lane is quicker than sampling for each. */
const MOST_SAMPLED = 4;

export const QUANTILES = defineOperation<QuantileSpec, Placement>("array-quantiles", (call) => {
  const block = allocateBlock("float64", call.arg.box.shape, call.workspace);
  quantilesOfLanes(call.inputs[0] as TypedArray, laneLength(call.arg), call.params, block);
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

  const type = array.dtype === "int64" || array.dtype === "uint64" ? array.dtype : "float64";
  const found = ofLanes(lanesOf(astype(array, type), axes), { type, fractions, skipsNaN: name.startsWith("nan") });
  const shaped = astype(expandDims(found, keepdims ? axes : []), dtype);
  return Array.isArray(q) ? moveaxis(shaped, -1, 0) : indexAxis(shaped, shaped.ndim - 1, 0);
}

/** Makes one last axis of these. */
function lanesOf(array: ArrayExpr, axes: readonly number[]): ArrayExpr {
  if (axes.length === array.ndim) return inAnyOrder(array);
  const kept = [...array.shape.keys()].filter((axis) => !axes.includes(axis));
  return mergeAxes(transpose(array, [...kept, ...axes]), kept.length, axes.length);
}

function ofLanes(lanes: ArrayExpr, params: QuantileSpec): ArrayExpr {
  const axis = lanes.ndim - 1;
  const last = Axis.even(params.fractions.length);
  if (lanes.shape[axis] <= longestLane()) {
    return mapLanes([withAxis(lanes, axis)], {
      name: "quantile",
      operation: QUANTILES,
      params,
      last,
      dtype: "float64",
    });
  }
  const outline = { chunks: lanes.chunks.with(axis, last), dtype: "float64" as const };
  return new Staged("quantile", [lanes], outline, ([own], stage) => eventually(ofLongLanes(own, params, stage)));
}

function* ofLongLanes(given: ArrayExpr, spec: QuantileSpec, stage: Stage): Steps<ArrayExpr> {
  const lanes = new FromBlocks(yield* wait(hold(yield* layerOf(given, stage), stage)), given.chunks, given.dtype);
  const length = lanes.shape[lanes.ndim - 1];
  const counts = yield* numbersOf(reduce("count", lanes, { axis: -1 }), stage);
  const { fractions, skipsNaN } = spec;
  const present = [...counts.keys()].filter((lane) => (skipsNaN ? counts[lane] > 0 : counts[lane] === length));
  const needed = present.flatMap((lane) =>
    fractions.flatMap((fraction) => neighbourRanks(fraction, counts[lane])).map((rank) => lane * length + rank),
  );
  const isFew = lanes.ndim === 1 && fractions.length <= MOST_SAMPLED && needed.length > 0;
  const found = yield* isFew ? bySampling(lanes, counts[0], needed, stage) : bySorting(lanes, needed, stage);
  const values = new Float64Array(counts.length * fractions.length).fill(NaN);
  present.forEach((lane, at) =>
    quantilesBetween(
      found.subarray(2 * at * fractions.length),
      counts[lane],
      spec,
      values.subarray(lane * fractions.length),
    ),
  );
  return fromArray(new NDArray(values, lanes.shape.with(-1, fractions.length)));
}
