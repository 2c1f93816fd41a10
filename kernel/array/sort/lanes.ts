// A lane is all the values along one axis at one position of the others. Sorting and selecting work lane by lane.
import type { Operation } from "../../graph/operation.ts";
import { memoryLimit } from "../../memory/budget.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { Axis } from "../plan/axis.ts";
import { chooseTheRest, largestBlock } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";

/** The most values that one task sorts. It needs two private copies of them. */
export function longestLane(): number {
  return Math.min(2 ** 21, Math.ceil(memoryLimit() / 256));
}

/** Gives an axis these chunks, and cuts the others as far as that keeps a block within `longestLane` values. */
export function withAxis(array: ArrayExpr, axis: number, cut = Axis.even(array.shape[axis])): ArrayExpr {
  const given = array.chunks.map((_, at) => (at === axis ? cut : undefined));
  const sides = largestBlock(chooseTheRest(given, largestBlock(array.chunks), longestLane()));
  const chunks = array.chunks.map((own, at) => (sides[at] < own.largest ? Axis.even(own.length, sides[at]) : own));
  return withChunks(array, chunks.with(axis, cut));
}

interface LaneSpec<Params> {
  readonly name: string;
  readonly operation: Operation<Params, Placement>;
  readonly params: Params;
  /** The chunks of the result's last axis, and its type. By default, the first array's. */
  readonly last?: Axis;
  readonly dtype?: NumericType;
}

/** Runs an operation on the blocks of arrays whose lanes lie along the last axis. */
export function mapLanes<Params>(arrays: readonly ArrayExpr[], spec: LaneSpec<Params>): ArrayExpr {
  const [{ chunks, dtype }] = arrays;
  return new Chunkwise(arrays, { dtype, ...spec, chunks: spec.last ? chunks.with(-1, spec.last) : chunks });
}

/** The length of the lanes in a task's first input. */
export function laneLength({ inputs }: Placement): number {
  return inputs[0].shape.at(-1) as number;
}
