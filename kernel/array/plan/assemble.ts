// Joins an array's blocks into the value that the user gets.
import type { Step } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { itemOf, NDArray } from "../../values/ndarray.ts";
import { allocate, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { copyOverlap } from "../tiling/copy-box.ts";
import { Axis } from "./axis.ts";
import { checkFits, type ShapedBlock } from "./block.ts";
import { boxOf, type Chunks, chunksOfBlocks, gridOf, shapeOf } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";

/** The sizes of the chunks along each axis or, if the blocks tell their own shapes, how many there are. */
type Layout = { readonly dtype: NumericType } & ({ readonly sizes: readonly Shape[] } | { readonly grid: Shape });

const ADVICE = "Reduce it before you compute it.";

export const ASSEMBLE_ARRAY = defineOperation<Layout>(
  "array-assemble",
  ({ params, inputs }) => {
    const { dtype } = params;
    const whole =
      "sizes" in params
        ? joinBlocks(
            params.sizes.map((each) => Axis.of(each)),
            dtype,
            inputs as TypedArray[],
          )
        : joinShapedBlocks(params.grid, dtype, inputs as ShapedBlock[]);
    return whole.ndim === 0 ? itemOf(whole.data, dtype, 0) : whole;
  },
  "user value",
);

export function joinBlocks(chunks: Chunks, dtype: NumericType, blocks: readonly TypedArray[]): NDArray {
  const shape = shapeOf(chunks);
  checkFits("The result", dtype, shape, ADVICE);
  const whole = { data: allocate(dtype, sizeOf(shape)), box: { start: shape.map(() => 0), shape } };
  blocks.forEach((data, index) => copyOverlap({ data, box: boxOf(chunks, index) }, whole));
  return new NDArray(whole.data, shape, dtype);
}

function joinShapedBlocks(grid: Shape, dtype: NumericType, blocks: readonly ShapedBlock[]): NDArray {
  const [shapes, data] = [blocks.map((block) => block.shape), blocks.map((block) => block.data)];
  return joinBlocks(chunksOfBlocks(grid, shapes), dtype, data);
}

export function assemblyOf({ dtype, shape, chunks, isSized }: ArrayExpr): Step {
  if (isSized) checkFits("The result", dtype, shape, ADVICE);
  const params: Layout = isSized
    ? { dtype, sizes: chunks.map((axis) => axis.sizes()) }
    : { dtype, grid: gridOf(chunks) };
  return { operation: ASSEMBLE_ARRAY, params };
}
