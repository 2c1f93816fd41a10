import { assemblyOf } from "../../array/plan/assemble.ts";
import { elementwise } from "../../array/plan/blockwise.ts";
import { blockCount, type ChunkSpec, gridOf, largestBlock } from "../../array/plan/chunks.ts";
import { BlockValue } from "../../array/plan/delayed-blocks.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { fromArray } from "../../array/plan/from-array.ts";
import { FromBlocks } from "../../array/plan/from-blocks.ts";
import { chunkSizesOf, rechunk, withChunkSizes } from "../../array/plan/chunking.ts";
import { summaryOf } from "../../array/plan/summary.ts";
import { STANDS_FOR_VALUES } from "../../base/opaque.ts";
import { VIEW, type View } from "../../base/views.ts";
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import type { Layer, Step } from "../../graph/layer.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { itemSize, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import type { Shape } from "../../values/shape.ts";
import { Collection } from "../collection.ts";
import { compute, type ComputeOptions } from "../compute.ts";
import { Delayed } from "../delayed.ts";
import { type ArrayFileMethods, defineArrayFileMethods } from "../files/arrays.ts";
import type { ArrayMethods } from "./array-methods.ts";
import { defineArrayMethods } from "./builders.ts";
import type { ArrayLike } from "./types.ts";

export type { ArrayLike, ArrayOf, Shaped } from "./types.ts";

export function exprOf(value: ArrayLike): ArrayExpr {
  return value instanceof DaskArray ? value.expr : fromArray(value);
}

export function applyToArrays(op: ElementwiseOp, operands: readonly ArrayLike[]): DaskArray {
  return new DaskArray(
    elementwise(
      op,
      operands.map((operand) => (isScalar(operand) ? operand : exprOf(operand))),
    ),
  );
}

export interface DaskArray<Result> extends ArrayMethods, ArrayFileMethods {
  /** With the axes reversed. */
  readonly T: DaskArray<Result>;
}

/** A lazy array in blocks. It computes to an `NDArray`, or to a scalar if it has no dimensions. */
export class DaskArray<Result = NDArray | Scalar> extends Collection<Result, ArrayExpr> {
  static {
    defineArrayMethods(this, (build) => new DaskArray(build()));
    defineArrayFileMethods(this);
  }

  get shape(): Shape {
    return this.expr.shape;
  }

  get ndim(): number {
    return this.expr.chunks.length;
  }

  get dtype(): NumericType {
    return this.expr.dtype;
  }

  get size(): number {
    return this.expr.size;
  }

  get nbytes(): number {
    return this.size * itemSize(this.dtype);
  }

  /** For each axis, the size of every chunk. */
  get chunks(): number[][] {
    return this.expr.chunks.map((axis) => axis.sizes());
  }

  /** For each axis, the size of its largest chunk. */
  get chunksize(): number[] {
    return largestBlock(this.expr.chunks);
  }

  /** For each axis, the number of chunks. */
  get numblocks(): number[] {
    return gridOf(this.expr.chunks);
  }

  /** The number of blocks. */
  get npartitions(): number {
    return blockCount(this.expr.chunks);
  }

  /** The same values in other chunks. `null` leaves an axis as it is. */
  rechunk(chunks: ChunkSpec = "auto"): DaskArray<Result> {
    return new DaskArray(rechunk(this.expr, chunks));
  }

  /** The same array with no unknown chunk size. Operations find the sizes for themselves, so this is only to see them. */
  async computeChunkSizes(options?: ComputeOptions): Promise<DaskArray<Result>> {
    if (this.expr.isSized) return this;
    const { data } = await compute(new DaskArray<NDArray>(chunkSizesOf(this.expr)), options);
    return new DaskArray(withChunkSizes(this.expr, Array.from(data as Float64Array)));
  }

  /** The blocks, in row-major order. */
  toDelayed(): Delayed<NDArray>[] {
    return Array.from({ length: this.npartitions }, (_, index) => new Delayed(new BlockValue(this.expr, index)));
  }

  /** @internal */
  assembly(expr: ArrayExpr): Step {
    return assemblyOf(expr);
  }

  /** @internal */
  withBlocks(blocks: Layer, { chunks, dtype }: ArrayExpr): DaskArray<Result> {
    return new DaskArray(new FromBlocks(blocks, chunks, dtype));
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return this.dtype === "bool" || this.ndim === 0;
  }

  /** @internal */
  [VIEW](): View {
    return summaryOf(this.expr);
  }
}
