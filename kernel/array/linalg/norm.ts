import { DaskError } from "../../base/errors.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { checkAxes, formatShape } from "../../values/shape.ts";
import { expandDims } from "../indexing/axes.ts";
import { astype, elementwise } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { reduce, type ReduceOptions } from "../reduce/reductions.ts";
import { svd } from "./linalg.ts";

export interface NormOptions extends ReduceOptions {
  /** For vectors, any number. For matrices, `"fro"`, `"nuc"`, or plus or minus 1, 2 or Infinity. By default, the root of the sum of squares. */
  readonly ord?: number | "fro" | "nuc";
}

export function norm(array: ArrayExpr, options: NormOptions): ArrayExpr {
  const { ord, axis } = options;
  const keepdims = options.keepdims ?? false;
  const axes = checkAxes(axis, array.shape);
  const x = astype(array, "float64");
  let result: ArrayExpr;
  if (ord === undefined || (ord === "fro" && axes.length === 2)) result = vectorNorm(x, 2, axes);
  else if (axes.length === 1 && typeof ord === "number" && !Number.isNaN(ord)) result = vectorNorm(x, ord, axes);
  else if (axes.length === 2) result = matrixNorm(x, ord, axes);
  else
    throw new DaskError(`There is no norm of order ${ord} over ${axes.length} of the axes of ${formatShape(x.shape)}.`);
  if (keepdims) result = expandDims(result, axes);
  return isFloat(array.dtype) ? astype(result, array.dtype) : result;
}

function vectorNorm(x: ArrayExpr, ord: number, axis: readonly number[]): ArrayExpr {
  if (ord === 0) return astype(reduce("sum", elementwise("ne", [x, 0]), { axis }), "float64");
  const magnitudes = ord === 2 ? x : elementwise("abs", [x]);
  if (!Number.isFinite(ord)) return reduce(ord > 0 ? "max" : "min", magnitudes, { axis });
  if (ord === 1) return reduce("sum", magnitudes, { axis });
  return elementwise("pow", [reduce("sum", elementwise("pow", [magnitudes, ord]), { axis }), 1 / ord]);
}

function matrixNorm(x: ArrayExpr, ord: number | string, [rows, columns]: readonly number[]): ArrayExpr {
  const extreme = Number(ord) > 0 ? "max" : "min";
  if (ord === "nuc" || ord === 2 || ord === -2) return reduce(ord === "nuc" ? "sum" : extreme, svd(x)[1]);
  if (ord !== 1 && ord !== -1 && ord !== Infinity && ord !== -Infinity) {
    throw new DaskError(
      `There is no matrix norm of order ${ord}. Use "fro", "nuc", or plus or minus 1, 2 or Infinity.`,
    );
  }
  const summed = Number.isFinite(ord) ? rows : columns;
  const sums = reduce("sum", elementwise("abs", [x]), { axis: summed, keepdims: true });
  return reduce(extreme, sums, { axis: [rows, columns] });
}
