import type { NumericType } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import type { Fill } from "../elementwise/generators.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import type { Arena } from "../runtime/arena.ts";
import type { Operand } from "../runtime/operand.ts";

/** An operand as a task sees it: flat values, and where each position of the task's box lies among them. */
export interface Strided {
  readonly type: NumericType;
  readonly fill: Fill;
  /** The values themselves, unless they are generated. */
  readonly block?: Operand;
  readonly first: number;
  /** 0 along an axis to which it is broadcast. */
  readonly strides: readonly number[];
}

/** Stores the offsets of a shape's positions as the list that the `gather` primitive takes, and returns its address. */
export function storePositions(arena: Arena<ElementwiseKernels>, shape: Shape, strides: readonly number[]): number {
  const length = sizeOf(shape);
  const address = arena.alloc(4 * length);
  const positions = (arena.view("int32", address, length) as Int32Array).fill(0, 0, 1);
  let known = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const [end, stride] = [known * shape[axis], strides[axis]];
    for (let i = known; i < end; i++) positions[i] = positions[i - known] + stride;
    known = end;
  }
  return address;
}
