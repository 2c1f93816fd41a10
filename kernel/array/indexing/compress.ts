// Keeps the positions of an axis where a mask is true. Only the data can tell how many those are.
import { DaskError } from "../../base/errors.ts";
import { reduceAll } from "../../compute/reduce/reduce-all.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { packBits, setPositions } from "../../compute/select/bits.ts";
import { keepValues, pickRows } from "../../compute/tiling/block-rows.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock, type ShapedBlock } from "../plan/block.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { positions } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { alongAxis } from "./axes.ts";

export const COMPRESS = defineOperation<{ axis: number; dtype: NumericType }, Placement>(
  "array-compress",
  ({ params: { axis, dtype }, arg, inputs, workspace }): ShapedBlock => {
    const [block, mask] = inputs as [TypedArray, Uint8Array];
    const count = Number(reduceAll("sum", mask, "bool"));
    const shape = arg.inputs[0].shape.with(axis, count);
    const data = allocateBlock(dtype, shape, workspace);
    if (block.length === mask.length) keepValues(block, dtype, mask, data);
    else {
      withScratch((allocate) => {
        const rows = setPositions(packBits(mask, allocate), mask.length, allocate);
        pickRows(block, arg.inputs[0].shape, axis, (pick) => pick(rows, data));
      });
    }
    return { data, shape };
  },
);

/** @param mask One axis of bools. */
export function compress(array: ArrayExpr, mask: ArrayExpr, axis: number): ArrayExpr {
  const { dtype } = array;
  const [own, masked] = [array.chunks[axis], mask.chunks[0]];
  if (own.isKnown && masked.isKnown && own.length !== masked.length) {
    throw new DaskError(`The mask has ${masked.length} values, but axis ${axis} has the length ${own.length}.`);
  }
  const common = own.refine(masked);
  const chunks = array.chunks.with(axis, Axis.unknown(common.count));
  if (!array.isSized || !mask.isSized) {
    return whenSized("getitem", [array, mask], { chunks, dtype }, ([x, sized]) => compress(x, sized, axis));
  }
  const arrays = [
    withChunks(array, array.chunks.with(axis, common)),
    alongAxis(withChunks(mask, [common]), axis, array.ndim),
  ];
  return new Chunkwise(arrays, { name: "getitem", chunks, dtype, operation: COMPRESS, params: { axis, dtype } });
}

/** The positions at which a mask with one axis is true. */
export function truePositions(mask: ArrayExpr): ArrayExpr {
  if (mask.isSized) return compress(withChunks(positions(mask.shape), mask.chunks), mask, 0);
  return whenSized("nonzero", [mask], { chunks: mask.chunks, dtype: "int64" }, ([sized]) => truePositions(sized));
}
