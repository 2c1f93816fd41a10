// Running sums and products. The totals of the blocks are scanned first, so that all blocks then run side by side.
import { type BlockScan, IDENTITIES, scanBlock, type TotalOp } from "../../compute/window/scan.ts";
import { defineOperation } from "../../graph/operation.ts";
import { isFloat, type TypedArray } from "../../values/numeric-types.ts";
import { widestOfKind } from "../../values/promotion.ts";
import { checkAxis, sizeOf } from "../../values/shape.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { ravel } from "../indexing/reshape.ts";
import { slice } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import { astype } from "../plan/blockwise.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { withAxis } from "../sort/lanes.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";

interface Scan extends BlockScan {
  readonly axis: number;
}

/** A second input has the values that the lanes start from. */
export const SCAN_BLOCK = defineOperation<Scan, Placement>("array-scan", ({ params, arg, inputs, workspace }) => {
  const { axis, dtype } = params;
  const { shape } = arg.inputs[0];
  const lanes = [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1))];
  const block = allocateBlock(dtype, arg.box.shape, workspace);
  return scanBlock(params, lanes, inputs as [TypedArray, TypedArray?], block);
});

/** Without an axis, it runs over the flattened array. */
export function scan(name: TotalOp, array: ArrayExpr, along?: number): ArrayExpr {
  if (along === undefined) return scan(name, ravel(array), 0);
  const axis = checkAxis(along, array.shape);
  const dtype = isFloat(array.dtype) ? array.dtype : widestOfKind(array.dtype);
  const { chunks } = array;
  if (!array.isSized) return whenSized(name, [array], { chunks, dtype }, ([sized]) => scan(name, sized, axis));
  const values = astype(array, dtype);
  const scanBlocks = (inputs: ArrayExpr[], cut: Axis, isTotal: boolean): ArrayExpr => {
    const params = { name, axis, dtype, isTotal };
    return new Chunkwise(inputs, { name, chunks: chunks.with(axis, cut), dtype, operation: SCAN_BLOCK, params });
  };
  if (chunks[axis].count === 1) return scanBlocks([values], chunks[axis], false);

  const onePerChunk = Axis.even(chunks[axis].count, 1);
  const totals = slice(scanBlocks([values], onePerChunk, true), axis, 0, -1);
  const identity = filled(name, IDENTITIES[name], dtype, chunks.with(axis, Axis.even(1)));
  const starts = scan(name, withAxis(concatenate([identity, totals], axis), axis), axis);
  return scanBlocks([values, withChunks(starts, chunks.with(axis, onePerChunk))], chunks[axis], false);
}
