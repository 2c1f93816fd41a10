import { DaskError } from "../../base/errors.ts";
import { Expr } from "../../plan/expr.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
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

  get ndim(): number {
    return this.chunks.length;
  }

  get size(): number {
    return sizeOf(this.shape);
  }

  /** Whether every chunk's size is known. If not, each block is a `ShapedBlock`. */
  get isSized(): boolean {
    return this.chunks.every((axis) => axis.isKnown);
  }

  override describe(): string {
    return `${formatShape(this.shape)} ${this.dtype}`;
  }

  /** The same values in other chunks, if the node can make them so at no further cost. */
  recut(_chunks: Chunks): ArrayExpr | undefined {
    return undefined;
  }
}

/** An array from a frame changes its type if a guess about a column was wrong. A node built for the old one must not run. */
export function ofSameTypes(before: readonly ArrayExpr[], inputs: readonly Expr[]): readonly ArrayExpr[] {
  const arrays = inputs as readonly ArrayExpr[];
  const changed = arrays.findIndex(({ dtype }, at) => dtype !== before[at].dtype);
  if (changed < 0) return arrays;
  throw new DaskError(
    `An array that was guessed to be ${before[changed].dtype} turned out to be ${arrays[changed].dtype}. ` +
      "Give the reader the dtypes option, or call persist() on the frame first.",
  );
}
