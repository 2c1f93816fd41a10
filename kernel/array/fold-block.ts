// The tasks of a reduction: one folds a block along some axes, and one merges what several others gave.
import { checkStop } from "../base/stop.ts";
import { defineOperation } from "../graph/operation.ts";
import type { Workspace } from "../memory/tree.ts";
import { Accumulator, type FoldKind, FOLDS } from "../simd/accumulator.ts";
import { BlockCopier } from "../simd/block-copier.ts";
import type { NumericType, TypedArray } from "../simd/numeric-types.ts";
import { cast } from "../simd/term.ts";
import { allocateTile, borrowTileMachine, TILE, type TileMachine, typeCode } from "../simd/tiles.ts";
import { type Shape, sizeOf, stridesOf } from "../values/shape.ts";
import { allocateBlock } from "./block.ts";
import { compileOnBox, type Formula, type Placement } from "./formula.ts";
import { storePositions } from "./strided.ts";
import { Tiling } from "./tiling.ts";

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
  readonly formula: Required<Formula>;
  readonly folds: readonly Fold[];
  readonly axes: readonly number[];
}

/** How the values of a tile fall to its results. */
interface TileLayout {
  readonly count: number;
  readonly depth: number;
  readonly inRows: boolean;
  /** For a tile that must be rearranged first, the list that `gather` takes. Otherwise 0. */
  readonly positions: number;
}

/** Shorter rows are quicker to turn into columns than to fold one by one. */
const SHORTEST_ROW = 12;

export const FOLD_BLOCK = defineOperation<FoldParams, Placement>("array-fold", ({ params, arg, inputs, workspace }) => {
  const { formula, folds, axes } = params;
  const { shape } = arg.box;
  const kept = shape.filter((_, axis) => !axes.includes(axis));
  const states = allocateStates(folds, kept, sizeOf(axes.map((axis) => shape[axis])), workspace);
  if (sizeOf(shape) === 0) return states;

  using machine = borrowTileMachine();
  const casts = new Map(folds.map(({ type }) => [type, cast(formula.term, type)]));
  const terms = folds.flatMap(({ type }) => casts.get(type) ?? []);
  const tiling = new Tiling(shape, axes);
  const code = compileOnBox(machine, tiling, terms, formula, arg, inputs);
  const accumulators = folds.map(({ kind, type }) => new Accumulator(machine, kind, type));
  const types = folds.map(({ type }) => typeCode(type));
  const targets = states.folds.map((parts) => copiersOf(machine, parts));
  const rearranged = allocateTile(machine);
  const currentLayout = layoutsOf(machine, tiling, axes);
  const resultStrides = stridesOf(tiling.shape.map((length, axis) => (axes.includes(axis) ? 1 : length)));
  const currentResult = tiling.follow(resultStrides);

  function foldTile(): void {
    checkStop();
    const { count, depth, inRows, positions } = currentLayout();
    code.run(count * depth);
    for (let i = 0; i < accumulators.length; i++) {
      if (positions) machine.exports.gather(types[i], count * depth, rearranged, code.addressOf(i), positions);
      accumulators[i].addTile(positions ? rearranged : code.addressOf(i), count, depth, inRows);
    }
  }

  do {
    const { count } = currentLayout();
    do foldTile();
    while (tiling.advance(tiling.inner));
    const start = currentResult();
    for (let i = 0; i < accumulators.length; i++) accumulators[i].drain(targets[i], start, count);
  } while (tiling.advance(tiling.outer));
  return states;
});

export const MERGE_STATES = defineOperation<readonly Fold[]>("array-merge", ({ params: folds, inputs, workspace }) => {
  const given = inputs as readonly States[];
  const { length } = given[0].folds[0][0];
  const depth = given.reduce((total, states) => total + states.depth, 0);
  const merged = allocateStates(folds, [length], depth, workspace);
  using machine = borrowTileMachine();
  for (const [at, { kind, type }] of folds.entries()) {
    const accumulator = new Accumulator(machine, kind, type);
    const sources = given.map((states) => copiersOf(machine, states.folds[at]));
    const target = copiersOf(machine, merged.folds[at]);
    for (let start = 0; start < length; start += TILE) {
      checkStop();
      const count = Math.min(TILE, length - start);
      for (let i = 0; i < given.length; i++) accumulator.addStates(sources[i], start, count, given[i].depth);
      accumulator.drain(target, start, count);
    }
  }
  return merged;
});

/** Takes the result of the fold at position `params` from the final states. */
export const PICK_RESULT = defineOperation<number>("array-pick", ({ params, inputs }) =>
  (inputs[0] as States).folds[params].at(-1),
);

function copiersOf(machine: TileMachine, parts: readonly TypedArray[]): BlockCopier[] {
  return parts.map((part) => new BlockCopier(machine, part));
}

function allocateStates(folds: readonly Fold[], shape: Shape, depth: number, workspace: Workspace): States {
  const partsOf = ({ kind, type }: Fold): TypedArray[] =>
    FOLDS[kind].parts(type).map((part) => allocateBlock(part, shape, workspace));
  return { depth, folds: folds.map(partsOf) };
}

/** Returns a function that gives the layout of the current tile, which is either full or the last along its axis. */
function layoutsOf(machine: TileMachine, tiling: Tiling, axes: readonly number[]): () => TileLayout {
  const reduced = axes.map((axis) => axis - tiling.axis).filter((axis) => axis >= 0);
  const full = layOut(machine, tiling.tile, reduced);
  const [fullExtent] = tiling.tile;
  let last: TileLayout | undefined;
  return () => {
    if (tiling.extent === fullExtent) return full;
    return (last ??= layOut(machine, tiling.tile.with(0, tiling.extent), reduced));
  };
}

function layOut(machine: TileMachine, tile: Shape, axes: readonly number[]): TileLayout {
  const longAxes = [...tile.keys()].filter((axis) => tile[axis] > 1);
  const reduced = longAxes.filter((axis) => axes.includes(axis));
  const kept = longAxes.filter((axis) => !axes.includes(axis));
  const lengthsOf = (some: readonly number[]): number[] => some.map((axis) => tile[axis]);
  const [count, depth] = [sizeOf(lengthsOf(kept)), sizeOf(lengthsOf(reduced))];
  const areLeading = (some: readonly number[]): boolean => some.every((axis, at) => axis === longAxes[at]);
  if (count === 1 || (areLeading(kept) && depth >= SHORTEST_ROW)) return { count, depth, inRows: true, positions: 0 };
  if (areLeading(reduced)) return { count, depth, inRows: false, positions: 0 };
  const order = [...reduced, ...kept];
  const strides = stridesOf(tile);
  const positions = storePositions(
    machine,
    lengthsOf(order),
    order.map((axis) => strides[axis]),
  );
  return { count, depth, inRows: false, positions };
}
