// The task that gives one block of a matrix product, from blocks of both operands along part of their common axis.
import { multiplyStacks, type Span, type Stack } from "../../compute/linalg/multiply.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { offsetOf, stridesOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import type { Box } from "../plan/chunks.ts";

export interface ProductParams {
  readonly type: NumericType;
  /** For each operand, whether its blocks have their last two axes exchanged. */
  readonly flipped: readonly [boolean, boolean];
}

/** A stretch of the common axis, and the block of each operand that holds it. A task reads two blocks for each. */
export interface Segment extends Span {
  readonly boxes: readonly Box[];
}

export interface ProductTask {
  readonly box: Box;
  readonly segments: readonly Segment[];
}

export const MULTIPLY = defineOperation<ProductParams, ProductTask>("matrix-product", (call) => {
  const { type, flipped } = call.params;
  const { box, segments } = call.arg;
  const block = allocateBlock(type, box.shape, call.workspace);
  const matrixOf = (values: TypedArray, { start, shape }: Box, isFlipped: boolean): Stack => {
    const own = stridesOf(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride));
    const strides = isFlipped ? [...own.slice(0, -2), ...own.slice(-2).reverse()] : own;
    return { values, origin: -offsetOf(start, own), strides };
  };
  const terms = segments.map(({ boxes, ...depth }, at) => {
    const [a, b] = boxes.map((own, side) => matrixOf(call.inputs[2 * at + side] as TypedArray, own, flipped[side]));
    return { a, b, depth };
  });
  const spans = box.shape.map((length, axis) => ({ start: box.start[axis], length }));
  multiplyStacks(type, matrixOf(block, box, false), spans, terms);
  return block;
});
