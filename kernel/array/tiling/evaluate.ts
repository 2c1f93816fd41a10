// The task that writes an expression's values into a block.
import { checkStop } from "../../base/stop.ts";
import type { ElementwiseKernels } from "../../compute/elementwise/kernels.ts";
import type { TileCode } from "../../compute/elementwise/tile-code.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { Operand } from "../../compute/runtime/operand.ts";
import { Tiling } from "../../compute/tiling/tiling.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { runsOf, sizeOf, stridesOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { compileOnBox, type Expression, locateLeaf, type Placement } from "./expression.ts";

export const EVALUATE = defineOperation<Required<Expression>, Placement>(
  "array-evaluate",
  ({ params, arg, inputs, workspace }) => {
    const stretch = stretchOfInput(params, arg, inputs);
    if (stretch) return stretch;
    const block = allocateBlock(params.node.type, arg.box.shape, workspace);
    if (block.length === 0) return block;
    using arena = new Arena<ElementwiseKernels>();
    const tiling = new Tiling(arg.box.shape);
    const code = compileOnBox(arena, tiling, [params.node], params, arg, inputs);
    writeTiles(tiling, code, new Operand(arena, block), tiling.follow(stridesOf(tiling.shape)));
    return block;
  },
);

/** The loop stands apart from the task's preparations, which V8 would compile along with it. */
function writeTiles(tiling: Tiling, code: TileCode, target: Operand, currentOffset: () => number): void {
  do {
    checkStop();
    const [first, count] = [currentOffset(), tiling.count];
    code.aim(0, target.target(first, count));
    code.run(count);
    target.store(code.addressOf(0), first, count);
  } while (tiling.advance(tiling.outer));
}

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
