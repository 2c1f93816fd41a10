// The k largest or smallest values of each lane: those of each chunk, then those of several chunks' together, and so on.
import { DaskError } from "../../base/errors.ts";
import { gatherItems } from "../../compute/select/gather.ts";
import { placeInLanes, topPositions } from "../../compute/sort/top-k.ts";
import { defineOperation } from "../../graph/operation.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { checkAxis } from "../../values/shape.ts";
import { moveaxis } from "../indexing/axes.ts";
import { flip, slice } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { laneLength, longestLane, mapLanes, withAxis } from "./lanes.ts";
import { sort } from "./sort.ts";

const FAN_IN = 16;

/** Gives positions within the block, best first. */
const BEST_POSITIONS = defineOperation<{ k: number; type: NumericType }, Placement>("array-top", (call) => {
  const best = allocateBlock("int32", call.arg.box.shape, call.workspace);
  topPositions(call.inputs[0] as TypedArray, call.params.type, laneLength(call.arg), call.params.k, best);
  return best;
});

const PICK_IN_LANES = defineOperation<NumericType, Placement>("array-top-pick", (call) => {
  const [values, best] = call.inputs as [TypedArray, Int32Array];
  const block = allocateBlock(call.params, call.arg.box.shape, call.workspace);
  gatherItems({ values }, best, block, itemSize(call.params));
  return block;
});

/** Turns positions within the blocks of the first input into those along its whole axis. */
const PLACE_IN_LANES = defineOperation<undefined, Placement>("array-top-place", ({ arg, inputs, workspace }) => {
  const places = allocateBlock("int64", arg.box.shape, workspace);
  placeInLanes(inputs[1] as TypedArray, laneLength(arg), arg.inputs[0].start.at(-1) as number, places);
  return places;
});

/** The largest first or, for a negative k, the smallest first. NaN is the largest. */
export function topk(name: "topk" | "argtopk", array: ArrayExpr, k: number, along = -1): ArrayExpr {
  if (!Number.isSafeInteger(k) || k === 0)
    throw new DaskError(`k must be a whole number other than 0, not ${String(k)}.`);
  const axis = checkAxis(along, array.shape);
  if (!array.isSized) {
    const own = array.chunks[axis];
    const kept = own.isKnown ? Axis.even(Math.min(Math.abs(k), own.length)) : Axis.unknown(1);
    const outline = { chunks: array.chunks.with(axis, kept), dtype: name === "topk" ? array.dtype : "int64" };
    return whenSized(name, [array], outline, ([sized]) => topk(name, sized, k, axis));
  }
  if (name === "topk" && Math.abs(k) * FAN_IN > longestLane()) {
    const sorted = sort(array, axis);
    return slice(k > 0 ? flip(sorted, axis) : sorted, axis, 0, Math.abs(k));
  }
  const last = array.ndim - 1;
  let values = moveaxis(array, axis, last);
  let places: ArrayExpr | undefined;
  for (;;) {
    const kept = Axis.of(values.chunks[last].sizes().map((size) => Math.min(size, Math.abs(k))));
    const spec = { name, last: kept };
    const best = mapLanes([values], {
      ...spec,
      operation: BEST_POSITIONS,
      params: { k, type: array.dtype },
      dtype: "int32",
    });
    const pick = (from: ArrayExpr): ArrayExpr =>
      mapLanes([from, best], { ...spec, operation: PICK_IN_LANES, params: from.dtype });
    places = places
      ? pick(places)
      : mapLanes([values, best], { ...spec, operation: PLACE_IN_LANES, params: undefined, dtype: "int64" });
    values = pick(values);
    if (kept.count === 1) return moveaxis(name === "topk" ? values : places, last, axis);
    const joined = Axis.even(kept.length, FAN_IN * Math.abs(k));
    [values, places] = [withAxis(values, last, joined), withAxis(places, last, joined)];
  }
}
