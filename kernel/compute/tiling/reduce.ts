// Reduces an element-wise expression along some axes, and merges the states of several such passes.
import { checkStop } from "../../base/stop.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import type { Shape } from "../../values/shape.ts";
import { cast, type IrNode } from "../elementwise/ir.ts";
import type { ReduceKernels } from "../reduce/kernels.ts";
import { type FoldKind, FOLDS, Reducer } from "../reduce/reducer.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { TILE } from "../runtime/tiles.ts";
import { compileOnTiles, type Sources, tileCapacity } from "./evaluate.ts";
import { TileFolder } from "./reduce-tiles.ts";
import { Tiling } from "./tiling.ts";

/** A fold of the values after a cast to `type`. */
export interface Fold {
  readonly kind: FoldKind;
  readonly type: NumericType;
}

/** Partial results, each of `depth` values. For every fold there is an array for each part of its state. */
export interface States {
  readonly depth: number;
  readonly folds: readonly (readonly TypedArray[])[];
}

/** @param shape Has no empty axis. */
export function reduceInto(
  states: States,
  folds: readonly Fold[],
  shape: Shape,
  axes: readonly number[],
  node: IrNode,
  sources: Sources,
): void {
  using arena = new Arena<ReduceKernels>();
  const casts = new Map(folds.map(({ type }) => [type, cast(node, type)]));
  const nodes = folds.flatMap(({ type }) => casts.get(type) ?? []);
  const isBuffered = nodes.length > 1 || nodes[0].kind !== "input" || FOLDS[folds[0].kind].parts(node.type).length > 1;
  const tiling = new Tiling(shape, tileCapacity(shape, sources, isBuffered), axes);
  const code = compileOnTiles(arena, tiling, nodes, sources);
  const targets = folds.map(({ kind, type }, at) => ({
    reducer: new Reducer(arena, kind, type),
    parts: operandsOf(arena, states.folds[at]),
  }));
  new TileFolder(arena, tiling, code, targets, axes).run();
}

export function mergeInto(merged: States, folds: readonly Fold[], given: readonly States[]): void {
  const { length } = merged.folds[0][0];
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
}

function operandsOf(arena: Arena<ReduceKernels>, parts: readonly TypedArray[]): Operand[] {
  return parts.map((part) => new Operand(arena, part));
}
