import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import { apply, cast, input, type IrNode } from "../../compute/elementwise/ir.ts";
import type { NumericType, Scalar } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import type { View } from "../tiling/view.ts";
import { Blockwise, viewOfSized } from "./blockwise-expr.ts";
import { broadcastChunks, type Chunks } from "./chunks.ts";
import { ArrayExpr } from "./expr.ts";
import { againWhenSized } from "./staged.ts";

/** The array that `build` makes of the operands' values, position by position. */
export function mapValues(name: string, arrays: readonly ArrayExpr[], build: (values: IrNode[]) => IrNode): ArrayExpr {
  const node = build(arrays.map((array, at) => input(at, array.dtype)));
  const chunks = broadcastChunks(arrays.map((array) => array.chunks));
  if (!arrays.every((array) => array.isSized)) {
    return againWhenSized(name, arrays, { chunks, dtype: node.type }, (sized) => mapValues(name, sized, build));
  }
  return new Blockwise({ node, leaves: [...arrays.keys()], names: [name] }, arrays, chunks);
}

/** @param plan Gives a view of its argument, and chunks that each lie within one of its blocks. */
export function viewed(
  name: string,
  array: ArrayExpr,
  plan: (source: ArrayExpr) => { view: View; chunks: Chunks },
): ArrayExpr {
  const { view, chunks } = plan(array);
  if (array.isSized) return viewOfSized(name, array, view, chunks);
  return againWhenSized(name, [array], { chunks, dtype: array.dtype }, ([sized]) => viewed(name, sized, plan));
}

export function elementwise(op: ElementwiseOp, operands: readonly (ArrayExpr | Scalar)[]): ArrayExpr {
  const arrays = [...new Set(operands.filter((operand) => operand instanceof ArrayExpr))];
  return mapValues(op, arrays, (values) => {
    const args = operands.map((operand) => (isScalar(operand) ? operand : values[arrays.indexOf(operand)]));
    return apply(op, args);
  });
}

/** Limits the values on the sides that are given. */
export function clip(array: ArrayExpr, low?: ArrayExpr | Scalar, high?: ArrayExpr | Scalar): ArrayExpr {
  const raised = low === undefined ? array : elementwise("maximum", [array, low]);
  return high === undefined ? raised : elementwise("minimum", [raised, high]);
}

export function astype(array: ArrayExpr, type: NumericType): ArrayExpr {
  return array.dtype === type ? array : mapValues("astype", [array], ([value]) => cast(value, type));
}
