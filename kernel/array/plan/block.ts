import { constants } from "node:buffer";
import { totalmem } from "node:os";
import { DaskError } from "../../base/errors.ts";
import { formatBytes } from "../../base/sizes.ts";
import type { TaskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Workspace } from "../../memory/tree.ts";
import { allocateIn } from "../../values/allocate.ts";
import { allocate, itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { chooseTheRest, largestBlock } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";

/** A block of an array that has unknown chunk sizes. */
export interface ShapedBlock {
  readonly data: TypedArray;
  readonly shape: Shape;
}

export const SAME_BLOCK = defineOperation<undefined>("array-same", ({ inputs }) => inputs[0]);
export const ADD_SHAPE = defineOperation<undefined, Shape>("array-shaped", ({ arg, inputs }) => ({
  data: inputs[0],
  shape: arg,
}));
export const SHAPE_OF_BLOCK = defineOperation<undefined>(
  "array-shape",
  ({ inputs }) => (inputs[0] as ShapedBlock).shape,
);
export const DATA_OF_BLOCK = defineOperation<undefined>("array-data", ({ inputs }) => (inputs[0] as ShapedBlock).data);

/** What a layer that stores an array's blocks says of them, so that ones too large are refused before the run. */
export function blockLimits({ chunks, shape, dtype, isSized }: ArrayExpr): Pick<TaskLayer, "blockBytes" | "advice"> {
  if (!isSized) return {};
  const open = shape.map(() => undefined);
  const fitting = (bytes: number): Shape => largestBlock(chooseTheRest(open, shape, bytes / itemSize(dtype)));
  return {
    blockBytes: sizeOf(largestBlock(chunks)) * itemSize(dtype),
    advice: (bytes) => `Use smaller chunks, such as ${formatShape(fitting(bytes))}.`,
  };
}

const MOST_BYTES = Math.min(constants.MAX_LENGTH, totalmem());

/** Refuses values that one typed array cannot hold. */
export function checkFits(what: string, type: NumericType, shape: Shape, advice: string): void {
  const bytes = sizeOf(shape) * itemSize(type);
  if (bytes <= MOST_BYTES) return;
  const limit = `one typed array holds at most ${formatBytes(MOST_BYTES)} here`;
  throw new DaskError(`${what} of shape ${formatShape(shape)} takes ${formatBytes(bytes)}, and ${limit}. ${advice}`);
}

/** Its contents are arbitrary if it is in a workspace, and zeros otherwise. */
export function allocateBlock(type: NumericType, shape: Shape, workspace?: Workspace): TypedArray {
  checkFits("A block", type, shape, "Use smaller chunks.");
  return (workspace ? allocateIn(workspace) : allocate)(type, sizeOf(shape));
}
