// The border between blocks and users' values.
import { inspect } from "node:util";
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import { pooledWorkspace } from "../../memory/buffer-pool.ts";
import { computeNow } from "../../plan/now.ts";
import { NDArray, typeOfData } from "../../values/ndarray.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "./block.ts";
import { astype } from "./blockwise.ts";
import { rechunk } from "./chunking.ts";
import { ArrayExpr } from "./expr.ts";
import { fromArray, type NestedValues } from "./from-array.ts";

/** A copy, which the user's code may keep or change. */
export function forUser(block: TypedArray, shape: Shape, dtype: NumericType): NDArray {
  const data = allocateBlock(dtype, shape, pooledWorkspace);
  copyBytes(bytesOf(data), 0, block);
  return new NDArray(data, shape, dtype);
}

export function describeValue(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 40, customInspect: false });
}

/**
 * Takes an array, lazy or not, a typed array, lists or a scalar as a block. Only flat values take on its shape.
 * @param advice What to do about another shape.
 */
export function fromUser(value: unknown, shape: Shape, dtype: NumericType, source: string, advice: string): TypedArray {
  const array = typeOfData(value)
    ? new NDArray(value as TypedArray)
    : value instanceof NDArray
      ? value
      : exprOf(value, source, dtype);
  const long = (lengths: Shape): string => String(lengths.filter((length) => length !== 1));
  const isFlat = array.ndim === 1 && !(value instanceof NDArray);
  if (isFlat ? array.size !== sizeOf(shape) : long(array.shape) !== long(shape)) {
    throw new DaskError(`${source} gave the shape ${formatShape(array.shape)}, not ${formatShape(shape)}. ${advice}`);
  }
  if (array instanceof NDArray && array.dtype === dtype) return array.data;
  const lazy = array instanceof ArrayExpr ? array : fromArray(array);
  return computeNow(rechunk(astype(lazy, dtype), -1)).blocks[0] as TypedArray;
}

function exprOf(value: unknown, source: string, dtype: NumericType): ArrayExpr {
  if (isScalar(value) || Array.isArray(value)) return fromArray(value as NestedValues, { dtype });
  const expr = (value as { expr?: unknown } | undefined)?.expr;
  if (expr instanceof ArrayExpr) return expr;
  throw new DaskError(
    `${source} must give an NDArray, a typed array, a list or a number, not ${describeValue(value)}.`,
  );
}
