// The tasks of a reduction: one folds a block along some axes, and one merges what several others gave.
import { FOLDS } from "../../compute/reduce/reducer.ts";
import { type Fold, mergeInto, reduceInto, type States } from "../../compute/tiling/reduce.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Workspace } from "../../memory/tree.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { type Expression, type Placement, sourcesOf } from "../tiling/expression.ts";

export function typeOfResult({ kind, type }: Fold): NumericType {
  return FOLDS[kind].parts(type).at(-1) as NumericType;
}

interface FoldParams {
  readonly expression: Required<Expression>;
  readonly folds: readonly Fold[];
  readonly axes: readonly number[];
}

export const FOLD_BLOCK = defineOperation<FoldParams, Placement>("array-fold", ({ params, arg, inputs, workspace }) => {
  const { expression, folds, axes } = params;
  const { shape } = arg.box;
  const kept = shape.filter((_, axis) => !axes.includes(axis));
  const states = allocateStates(folds, kept, sizeOf(axes.map((axis) => shape[axis])), workspace);
  if (sizeOf(shape) > 0) reduceInto(states, folds, shape, axes, expression.node, sourcesOf(expression, arg, inputs));
  return states;
});

export const MERGE_STATES = defineOperation<readonly Fold[]>("array-merge", ({ params: folds, inputs, workspace }) => {
  const given = inputs as readonly States[];
  const { length } = given[0].folds[0][0];
  const depth = given.reduce((total, states) => total + states.depth, 0);
  const merged = allocateStates(folds, [length], depth, workspace);
  mergeInto(merged, folds, given);
  return merged;
});

/** Takes the result of the fold at position `params` from the final states. */
export const PICK_RESULT = defineOperation<number>("array-pick", ({ params, inputs }) =>
  (inputs[0] as States).folds[params].at(-1),
);

function allocateStates(folds: readonly Fold[], shape: Shape, depth: number, workspace: Workspace): States {
  const partsOf = ({ kind, type }: Fold): TypedArray[] =>
    FOLDS[kind].parts(type).map((part) => allocateBlock(part, shape, workspace));
  return { depth, folds: folds.map(partsOf) };
}
