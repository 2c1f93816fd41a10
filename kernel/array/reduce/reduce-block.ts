// The tasks of a reduction: one folds a block along some axes, and one merges what several others gave.
import { checkStop } from "../../base/stop.ts";
import { cast } from "../../compute/elementwise/ir.ts";
import type { ReduceKernels } from "../../compute/reduce/kernels.ts";
import { type FoldKind, FOLDS, Reducer } from "../../compute/reduce/reducer.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { Operand } from "../../compute/runtime/operand.ts";
import { TILE } from "../../compute/runtime/tiles.ts";
import { TileFolder } from "../../compute/tiling/reduce-tiles.ts";
import { Tiling } from "../../compute/tiling/tiling.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Workspace } from "../../memory/tree.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { compileOnBox, type Expression, type Placement } from "../tiling/expression.ts";

/** A fold of the values after a cast to `type`. */
export interface Fold {
  readonly kind: FoldKind;
  readonly type: NumericType;
}

export function typeOfResult({ kind, type }: Fold): NumericType {
  return FOLDS[kind].parts(type).at(-1) as NumericType;
}

/** Partial results, each of `depth` values. For every fold there is an array for each part of its state. */
export interface States {
  readonly depth: number;
  readonly folds: readonly (readonly TypedArray[])[];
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
  if (sizeOf(shape) === 0) return states;

  using arena = new Arena<ReduceKernels>();
  const casts = new Map(folds.map(({ type }) => [type, cast(expression.node, type)]));
  const nodes = folds.flatMap(({ type }) => casts.get(type) ?? []);
  const tiling = new Tiling(shape, axes);
  const code = compileOnBox(arena, tiling, nodes, expression, arg, inputs);
  const targets = folds.map(({ kind, type }, at) => ({
    reducer: new Reducer(arena, kind, type),
    parts: operandsOf(arena, states.folds[at]),
  }));
  new TileFolder(arena, tiling, code, targets, axes).run();
  return states;
});

export const MERGE_STATES = defineOperation<readonly Fold[]>("array-merge", ({ params: folds, inputs, workspace }) => {
  const given = inputs as readonly States[];
  const { length } = given[0].folds[0][0];
  const depth = given.reduce((total, states) => total + states.depth, 0);
  const merged = allocateStates(folds, [length], depth, workspace);
  using arena = new Arena<ReduceKernels>();
  for (const [at, { kind, type }] of folds.entries()) {
    const reducer = new Reducer(arena, kind, type);
    const sources = given.map((states) => operandsOf(arena, states.folds[at]));
    const target = operandsOf(arena, merged.folds[at]);
    for (let start = 0; start < length; start += TILE) {
      checkStop();
      const count = Math.min(TILE, length - start);
      for (let i = 0; i < given.length; i++) reducer.addStates(sources[i], start, count, given[i].depth);
      reducer.drain(target, start, count);
    }
  }
  return merged;
});

/** Takes the result of the fold at position `params` from the final states. */
export const PICK_RESULT = defineOperation<number>("array-pick", ({ params, inputs }) =>
  (inputs[0] as States).folds[params].at(-1),
);

function operandsOf(arena: Arena<ReduceKernels>, parts: readonly TypedArray[]): Operand[] {
  return parts.map((part) => new Operand(arena, part));
}

function allocateStates(folds: readonly Fold[], shape: Shape, depth: number, workspace: Workspace): States {
  const partsOf = ({ kind, type }: Fold): TypedArray[] =>
    FOLDS[kind].parts(type).map((part) => allocateBlock(part, shape, workspace));
  return { depth, folds: folds.map(partsOf) };
}
