// The counts, means and central moments that statistics are made of, all in float64.
import { apply, cast, constant, type IrNode } from "../../../compute/elementwise/ir.ts";
import { sizeOf } from "../../../values/shape.ts";
import { astype, elementwise, mapValues } from "../../plan/blockwise.ts";
import { filled } from "../../plan/creation.ts";
import type { ArrayExpr } from "../../plan/expr.ts";
import { reduce } from "../reductions.ts";

/** One axis, or null for all. */
export type Along = number | null;

/** The number of values along the axis, without dimensions. */
export function countAlong(array: ArrayExpr, axis: Along): ArrayExpr {
  const count = axis === null ? sizeOf(array.shape) : (array.shape.at(axis) as number);
  if (!Number.isNaN(count)) return filled("count", count, "float64", []);
  return reduce(
    "max",
    reduce(
      "sum",
      mapValues("count", [array], () => constant(1, "float64")),
      { axis },
    ),
  );
}

export function meanAlong(array: ArrayExpr, axis: Along, keepdims = false): ArrayExpr {
  return reduce("mean", astype(array, "float64"), { axis, keepdims });
}

export function deviations(array: ArrayExpr, axis: Along): ArrayExpr {
  const mean = meanAlong(array, axis, true);
  if (array.dtype !== "int64" && array.dtype !== "uint64") return elementwise("sub", [astype(array, "float64"), mean]);
  // A float holds a long integer less its last bits exactly. The mean is rounded, so it serves only as a pivot.
  const distances = mapValues("deviation", [array, mean], ([value, pivot]) => {
    const lastBits = cast(value, "uint16");
    const rest = cast(apply("sub", [value, cast(lastBits, array.dtype)]), "float64");
    return apply("add", [apply("sub", [rest, pivot]), cast(lastBits, "float64")]);
  });
  return deviations(distances, axis);
}

export function centralMoment(array: ArrayExpr, order: number, axis: Along): ArrayExpr {
  if (order === 2) return reduce("var", array.dtype === "float32" ? astype(array, "float64") : array, { axis });
  const powers = mapValues("moment", [deviations(array, axis)], ([deviation]) => powerOf(deviation, order));
  return reduce("mean", powers, { axis });
}

/** As in SciPy, the first central moment is exactly 0. */
function powerOf(deviation: IrNode, order: number): IrNode {
  if (order <= 1) return constant(1 - order, "float64");
  if (order > 4) return apply("pow", [deviation, order]);
  const square = apply("square", [deviation]);
  return apply("mul", [square, order === 3 ? deviation : square]);
}

/** The count, the mean, and the central moments of the given orders. */
export function summarize(array: ArrayExpr, axis: Along, orders: readonly number[] = [2]): ArrayExpr[] {
  const mean = meanAlong(array, axis);
  return [countAlong(array, axis), mean, ...orders.map((order) => centralMoment(array, order, axis))];
}
