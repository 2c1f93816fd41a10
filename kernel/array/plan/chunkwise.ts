// An array whose every block is made from one block of each input, by any operation.
import { type Layer, type Read, type Step, taskLayer } from "../../graph/layer.ts";
import type { Operation } from "../../graph/operation.ts";
import type { ResultCache } from "../../plan/cache.ts";
import type { Expr } from "../../plan/expr.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { type Shape, unravel } from "../../values/shape.ts";
import type { Placement } from "../tiling/expression.ts";
import { blockLimits } from "./block.ts";
import { blockCount, boxOf, type Chunks, gridOf } from "./chunks.ts";
import { ArrayExpr, ofSameTypes } from "./expr.ts";

export interface ChunkwiseSpec<Params> extends Omit<Step<Params, Placement>, "arg"> {
  readonly name: string;
  readonly operation: Operation<Params, Placement>;
  readonly chunks: Chunks;
  readonly dtype: NumericType;
  /** The grid to which those of the inputs are broadcast, if the result has other axes. */
  readonly grid?: Shape;
  readonly cache?: ResultCache;
}

/** Blocks are paired by number where an input has as many, and otherwise by broadcasting its grid of blocks. */
export class Chunkwise<Params> extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly arrays: readonly ArrayExpr[],
    readonly spec: ChunkwiseSpec<Params>,
  ) {
    super(arrays, spec.chunks, spec.dtype);
    this.name = spec.name;
  }

  override get cache(): ResultCache | undefined {
    return this.spec.cache;
  }

  withInputs(inputs: readonly Expr[]): ArrayExpr {
    return new Chunkwise(ofSameTypes(this.arrays, inputs), this.spec);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, operation, params, user, chunks } = this.spec;
    const size = blockCount(chunks);
    const grids = this.arrays.map((array) => array.chunks);
    const readsFor = (block: number): Read[] =>
      grids.map((grid, input) => ({ input, index: inputs[input].size === size ? block : this.#partner(grid, block) }));
    const arg = (block: number): Placement => ({
      box: boxOf(chunks, block),
      inputs: readsFor(block).map(({ input, index }) => boxOf(grids[input], index)),
    });
    const reads = inputs.every((input) => input.size === size) ? undefined : readsFor;
    return taskLayer({ name, size, inputs, reads, operation, params, user, arg, ...blockLimits(this) });
  }

  #partner(grid: Chunks, block: number): number {
    const position = unravel(block, this.spec.grid ?? gridOf(this.chunks));
    const along = (at: number): number => (grid[at].count === 1 ? 0 : (position.at(at - grid.length) as number));
    return grid.reduce((index, axis, at) => index * axis.count + along(at), 0);
  }
}
