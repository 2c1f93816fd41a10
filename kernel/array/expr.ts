import { Expr } from "../plan/expr.ts";
import type { NumericType } from "../simd/numeric-types.ts";
import { type Shape, sizeOf } from "../values/shape.ts";
import { type Chunks, shapeOf } from "./chunks.ts";

/** A lazy array. Each of its blocks is one typed array in row-major order, whose shape the chunks give. */
export abstract class ArrayExpr extends Expr {
  constructor(
    inputs: readonly Expr[],
    readonly chunks: Chunks,
    readonly dtype: NumericType,
  ) {
    super(inputs);
  }

  get shape(): Shape {
    return shapeOf(this.chunks);
  }

  get size(): number {
    return sizeOf(this.shape);
  }
}
