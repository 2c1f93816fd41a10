import { assemblyOf } from "../../array/assemble.ts";
import { astype, elementwise } from "../../array/blockwise.ts";
import { blockCount, gridOf, largestBlock } from "../../array/chunks.ts";
import type { ArrayExpr } from "../../array/expr.ts";
import { fromArray, FromBlocks, type NestedValues } from "../../array/from-array.ts";
import { reduce, type ReduceOptions, type VarianceOptions } from "../../array/reductions.ts";
import { summaryOf } from "../../array/summary.ts";
import { VIEW, type View } from "../../base/views.ts";
import type { Layer, Step } from "../../graph/layer.ts";
import type { ElementwiseOp } from "../../simd/elementwise.ts";
import { itemSize, type NumericType, type Scalar } from "../../simd/numeric-types.ts";
import { isScalar } from "../../simd/promotion.ts";
import { checkType, type NDArray } from "../../values/ndarray.ts";
import type { Shape } from "../../values/shape.ts";
import { Collection } from "../collection.ts";
import { defineOperators, type Operators } from "../operators.ts";

/** Whatever is accepted in place of a lazy array. */
export type Shaped<Size> = DaskArray<Size extends readonly [] ? Scalar : NDArray>;

export type ArrayLike = DaskArray<unknown> | NDArray | NestedValues;

/** An array with dimensions keeps them under any operator. */
type Broadcast<Result> = [Result] extends [NDArray] ? NDArray : NDArray | Scalar;

/** A reduction of every axis is known to compute to a scalar. */
type Reduced<Options> = DaskArray<
  Options extends { keepdims: true } | { axis: number | readonly number[] } ? NDArray | Scalar : Scalar
>;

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

export interface DaskArray<Result> extends Operators<ArrayLike, DaskArray<Broadcast<Result>>> {}

/** A lazy array in blocks. It computes to an `NDArray`, or to a scalar if it has no dimensions. */
export class DaskArray<Result = NDArray | Scalar> extends Collection<Result, ArrayExpr> {
  static {
    defineOperators(this);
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

  /** Integers wrap around, and floats are cut towards zero. */
  astype(type: NumericType): DaskArray<Result> {
    return new DaskArray(astype(this.expr, checkType(type)));
  }

  sum<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("sum", this.expr, options));
  }

  prod<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("prod", this.expr, options));
  }

  min<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("min", this.expr, options));
  }

  max<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("max", this.expr, options));
  }

  mean<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("mean", this.expr, options));
  }

  var<Options extends VarianceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("var", this.expr, options));
  }

  std<Options extends VarianceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("std", this.expr, options));
  }

  any<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("any", this.expr, options));
  }

  all<Options extends ReduceOptions = object>(options?: Options): Reduced<Options> {
    return new DaskArray(reduce("all", this.expr, options));
  }

  /** @internal */
  applyOperator(op: ElementwiseOp, operands: readonly ArrayLike[]): DaskArray {
    return applyToArrays(op, operands);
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
  [VIEW](): View {
    return summaryOf(this.expr);
  }
}
