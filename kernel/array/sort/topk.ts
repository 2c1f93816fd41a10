// The k largest or smallest values of each lane: those of each chunk, then those of several chunks' together, and so on.
import { DaskError } from "../../base/errors.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { Operand } from "../../compute/runtime/operand.ts";
import { forEachTile, typeCode } from "../../compute/runtime/tiles.ts";
import type { SortKernels } from "../../compute/sort/kernels.ts";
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
/** As in assembly/best.ts. */
const HEAP_ENTRY_BYTES = 16;

/** Gives positions within each lane, best first. Of equal values, the earlier is better. */
const BEST_POSITIONS = defineOperation<{ k: number; type: NumericType }, Placement>("array-top", (call) => {
  const { k, type } = call.params;
  const length = laneLength(call.arg);
  const size = Math.min(Math.abs(k), length);
  using arena = new Arena<SortKernels>();
  const values = new Operand(arena, call.inputs[0] as TypedArray);
  const best = new Operand(arena, allocateBlock("uint32", call.arg.box.shape, call.workspace));
  const heap = arena.alloc(HEAP_ENTRY_BYTES * (size + 1));
  arena.copyIn(Int32Array.of(size, k > 0 ? 0 : -1), heap);
  const [code, itemBytes] = [typeCode(type), itemSize(type)];
  let [lane, position] = [0, 0];
  forEachTile(values.values.length, (first, count) => {
    const tile = values.read(first, count);
    for (let done = 0; done < count;) {
      const offered = Math.min(count - done, length - position);
      arena.exports.offerBest(code, offered, heap, tile + done * itemBytes, position);
      done += offered;
      position = (position + offered) % length;
      if (position > 0) continue;
      const positions = best.target(size * lane, size);
      arena.exports.drainBest(heap, positions);
      best.store(positions, size * lane++, size);
    }
  });
  return best.values;
});

const PICK_IN_LANES = defineOperation<NumericType, Placement>(
  "array-top-pick",
  ({ params, arg, inputs, workspace }) => {
    const [values, best] = inputs as [TypedArray, Uint32Array];
    const [length, count] = [laneLength(arg), arg.box.shape.at(-1) as number];
    const block = allocateBlock(params, arg.box.shape, workspace);
    for (let i = 0; i < block.length; i++) block[i] = values[Math.floor(i / count) * length + best[i]];
    return block;
  },
);

/** Turns positions within the chunks of the first input into those along its whole axis. */
const PLACE_IN_LANES = defineOperation<undefined, Placement>("array-top-place", ({ arg, inputs }) => {
  const start = arg.inputs[0].start.at(-1) as number;
  return BigInt64Array.from(inputs[1] as Uint32Array, (position) => BigInt(start + position));
});

export const TOPK_OPERATIONS = [BEST_POSITIONS, PICK_IN_LANES, PLACE_IN_LANES];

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
      dtype: "uint32",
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
