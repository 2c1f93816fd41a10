// The task that writes an expression's values into a block.
import { evaluateInto } from "../../compute/tiling/evaluate.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { runsOf, sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { type Expression, locateLeaf, type Placement, sourcesOf } from "./expression.ts";

export const EVALUATE = defineOperation<Required<Expression>, Placement>(
  "array-evaluate",
  ({ params, arg, inputs, workspace }) => {
    const stretch = stretchOfInput(params, arg, inputs);
    if (stretch) return stretch;
    const block = allocateBlock(params.node.type, arg.box.shape, workspace);
    return evaluateInto(block, arg.box.shape, params.node, sourcesOf(params, arg, inputs));
  },
);

/** A view of values that lie in order in a block needs no copy. */
function stretchOfInput(
  expression: Required<Expression>,
  placement: Placement,
  inputs: readonly unknown[],
): TypedArray | undefined {
  const { node, leaves } = expression;
  const { shape } = placement.box;
  if (node.kind !== "input" || sizeOf(shape) === 0) return undefined;
  const leaf = leaves[node.index];
  if (typeof leaf !== "number") return undefined;
  const { first, strides } = locateLeaf(expression, node.index, placement);
  if (runsOf(shape, strides).outer.length > 0) return undefined;
  return (inputs[leaf] as TypedArray).subarray(first, first + sizeOf(shape));
}
