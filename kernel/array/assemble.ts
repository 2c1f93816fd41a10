// Joins an array's blocks into the value that the user gets.
import { bytesOf } from "../base/bytes.ts";
import type { Step } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { allocate, type NumericType, type TypedArray } from "../simd/numeric-types.ts";
import { itemOf, NDArray } from "../values/ndarray.ts";
import { sizeOf } from "../values/shape.ts";
import { Axis } from "./axis.ts";
import { checkFits } from "./block.ts";
import { boxOf, shapeOf } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";
import { copyBox } from "./runs.ts";

interface Layout {
  readonly dtype: NumericType;
  readonly sizes: readonly (readonly number[])[];
}

export const ASSEMBLE_ARRAY = defineOperation<Layout>(
  "array-assemble",
  ({ params: { dtype, sizes }, inputs }) => {
    const chunks = sizes.map((each) => Axis.of(each));
    const shape = shapeOf(chunks);
    const data = allocate(dtype, sizeOf(shape));
    const whole = bytesOf(data);
    inputs.forEach((block, index) =>
      copyBox("to whole", bytesOf(block as TypedArray), whole, boxOf(chunks, index), shape),
    );
    return shape.length === 0 ? itemOf(data, dtype, 0) : new NDArray(data, shape, dtype);
  },
  "user value",
);

export function assemblyOf({ dtype, shape, chunks }: ArrayExpr): Step {
  checkFits("The result", dtype, shape, "Reduce it before you compute it.");
  const params: Layout = { dtype, sizes: chunks.map((axis) => axis.sizes()) };
  return { operation: ASSEMBLE_ARRAY, params };
}
