// Operations that shift an array along an axis, built from slices.
import { checkCount, DaskError } from "../../base/errors.ts";
import { checkAxes, checkAxis } from "../../values/shape.ts";
import { elementwise } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { concatenate } from "./concatenate.ts";
import { ravel, reshape } from "./reshape.ts";
import { slice } from "./slice.ts";

/** The differences of neighbours, taken `n` times. */
export function diff(array: ArrayExpr, n = 1, along = -1): ArrayExpr {
  const axis = checkAxis(along, array.shape);
  let result = array;
  for (let left = checkCount("n", n); left > 0 && result.shape[axis] !== 0; left--) {
    result = elementwise(array.dtype === "bool" ? "ne" : "sub", [slice(result, axis, 1), slice(result, axis, 0, -1)]);
  }
  return result;
}

/** Without an axis, it rolls the flattened array. */
export function roll(
  array: ArrayExpr,
  shift: number | readonly number[],
  along?: number | readonly number[],
): ArrayExpr {
  const axes = along === undefined ? [0] : checkAxes(along, array.shape);
  const shifts = typeof shift === "number" ? axes.map(() => shift) : shift;
  if (shifts?.length !== axes.length || !shifts.every(Number.isSafeInteger)) {
    throw new DaskError(`roll needs a whole number to shift by, or one for each axis, not ${String(shift)}.`);
  }
  if (!array.isSized) return whenSized("roll", [array], array, ([sized]) => roll(sized, shift, along));
  if (along === undefined) return reshape(roll(ravel(array), shift, 0), array.shape);
  return axes.reduce((rolled, axis, at) => {
    const cut = -shifts[at] % (array.shape[axis] || 1);
    return concatenate([slice(rolled, axis, cut), slice(rolled, axis, 0, cut)], axis);
  }, array);
}
