// Running sums and products. The totals of the blocks are scanned first, so that all blocks then run side by side.
import { checkStop } from "../../base/stop.ts";
import { converterTo } from "../../compute/elementwise/ir.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { Operand } from "../../compute/runtime/operand.ts";
import { allocateTile, TILE, typeCode } from "../../compute/runtime/tiles.ts";
import type { ScanKernels } from "../../compute/window/kernels.ts";
import { defineOperation } from "../../graph/operation.ts";
import { isFloat, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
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

export type ScanName = "cumsum" | "cumprod";

interface Scan {
  readonly name: ScanName;
  readonly axis: number;
  readonly dtype: NumericType;
  /** Whether only the last running value of each lane is wanted. */
  readonly isTotal: boolean;
}

const IDENTITIES = { cumsum: 0, cumprod: 1 };

/** A second input has the values that the lanes start from. */
export const SCAN_BLOCK = defineOperation<Scan, Placement>("array-scan", ({ params, arg, inputs, workspace }) => {
  const { name, axis, dtype, isTotal } = params;
  const { shape } = arg.inputs[0];
  const [values, starts] = inputs as [TypedArray, TypedArray?];
  const block = allocateBlock(dtype, arg.box.shape, workspace);
  const identity = converterTo(dtype)(IDENTITIES[name]) as never;
  if (values.length === 0) return block.fill(identity);

  using arena = new Arena<ScanKernels>();
  const [source, target] = [new Operand(arena, values), new Operand(arena, block)];
  const [initial, running] = [starts && new Operand(arena, starts), allocateTile(arena)];
  const identities = arena.view(dtype, running, TILE);
  const [slabs, rows, width] = [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1))];
  // A tile is part of a row, or some rows of a slab, or some slabs.
  const rowStep = Math.max(1, Math.floor(TILE / width));
  const slabStep = Math.max(1, Math.floor(rowStep / rows));
  const [code, discarded] = [typeCode(dtype), allocateTile(arena)];

  function scanLanes(slab: number, slabCount: number, column: number, columns: number): void {
    const [firstLane, lanes] = [slab * width + column, slabCount * columns];
    if (initial) initial.load(running, firstLane, lanes);
    else identities.fill(identity, 0, lanes);
    for (let row = 0; row < rows; row += rowStep) {
      checkStop();
      const rowCount = Math.min(rowStep, rows - row);
      const first = (slab * rows + row) * width + column;
      const count = lanes * rowCount;
      const out = isTotal ? discarded : target.target(first, count);
      arena.exports[name](code, count, out, source.read(first, count), running, rowCount, columns);
      if (!isTotal) target.store(out, first, count);
    }
    if (isTotal) target.store(running, firstLane, lanes);
  }

  for (let slab = 0; slab < slabs; slab += slabStep) {
    for (let column = 0; column < width; column += TILE) {
      scanLanes(slab, Math.min(slabStep, slabs - slab), column, Math.min(TILE, width - column));
    }
  }
  return block;
});

/** Without an axis, it runs over the flattened array. */
export function scan(name: ScanName, array: ArrayExpr, along?: number): ArrayExpr {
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
