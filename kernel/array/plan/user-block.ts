// The border between blocks and users' values.
import { inspect } from "node:util";
import { DaskError } from "../../base/errors.ts";
import { castColumn, firstRowWhere } from "../../compute/elementwise/cast.ts";
import { input, type IrNode } from "../../compute/elementwise/ir.ts";
import { misfits } from "../../compute/elementwise/misfits.ts";
import { computeNow } from "../../plan/now.ts";
import { NDArray, typeOfData } from "../../values/ndarray.ts";
import { allocate, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { FLOAT64 } from "../../values/types.ts";
import { astype } from "./blockwise.ts";
import { rechunk } from "./chunking.ts";
import { ArrayExpr } from "./expr.ts";
import { fromArray, type NestedValues } from "./from-array.ts";
import { valuesOf } from "./lent-arrays.ts";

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
  if (array instanceof NDArray && array.dtype === dtype) return valuesOf(array as NDArray);
  const lazy = array instanceof ArrayExpr ? array : fromArray(array);
  const whole = (expr: ArrayExpr): TypedArray => computeNow(rechunk(expr, -1)).blocks[0] as TypedArray;
  if (dtype !== "float64" || !/int64$/.test(lazy.dtype)) return whole(astype(lazy, dtype));
  const integers = { type: { kind: lazy.dtype }, length: lazy.size, values: whole(lazy) };
  const row = firstRowWhere(misfits(input(0, lazy.dtype), dtype) as IrNode, integers, allocate);
  if (row >= 0) checkNotRounded(integers.values[row], source);
  return castColumn(integers, FLOAT64).values;
}

/** For a result of float64, which is what a function gives unless `dtype` says otherwise. */
export function checkNotRounded(value: unknown, source: string): void {
  if (Array.isArray(value)) for (const item of value) checkNotRounded(item, source);
  if (typeof value !== "bigint" || !(value < Number(value) || value > Number(value))) return;
  throw new DaskError(`${source} gave ${value}, which float64 would round. Give { dtype: "int64" }, or convert it.`);
}

function exprOf(value: unknown, source: string, dtype: NumericType): ArrayExpr {
  if (dtype === "float64") checkNotRounded(value, source);
  if (isScalar(value) || Array.isArray(value)) return fromArray(value as NestedValues, { dtype });
  const expr = (value as { expr?: unknown } | undefined)?.expr;
  if (expr instanceof ArrayExpr) return expr;
  throw new DaskError(
    `${source} must give an NDArray, a typed array, a list or a number, not ${describeValue(value)}.`,
  );
}
