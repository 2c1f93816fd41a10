import { constants } from "node:buffer";
import { totalmem } from "node:os";
import { DaskError } from "../base/errors.ts";
import { formatBytes } from "../base/sizes.ts";
import type { Workspace } from "../memory/tree.ts";
import { allocate, itemSize, type NumericType, type TypedArray } from "../simd/numeric-types.ts";
import { allocateIn } from "../values/allocate.ts";
import { formatShape, type Shape, sizeOf } from "../values/shape.ts";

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
