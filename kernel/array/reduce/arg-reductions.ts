// The position of an extreme. Its fold counts the values as they go by, so it runs along one axis.
import { DaskError } from "../../base/errors.ts";
import { defineOperation } from "../../graph/operation.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { expandDims } from "../indexing/axes.ts";
import { ravel } from "../indexing/reshape.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { planReduction, reduce, type ReduceOptions } from "./reductions.ts";

export interface ArgOptions extends ReduceOptions {
  /** By default, the position is that in the flattened array. */
  readonly axis?: number | null;
}

export type ArgName = "argmin" | "argmax" | "nanargmin" | "nanargmax";

export const CHECK_FOUND = defineOperation<string, Placement>("array-check-found", ({ params: name, inputs }) => {
  if (!(inputs[0] as BigInt64Array).includes(-1n)) return inputs[0];
  throw new DaskError(`There is no ${name} of values that are all NaN.`);
});

export function argReduce(name: ArgName, array: ArrayExpr, options: ArgOptions = {}): ArrayExpr {
  const { axes, chunks, keepdims } = planReduction(array, options);
  if (Array.isArray(options.axis)) throw new DaskError(`${name} takes one axis or none, not a list.`);
  if (!array.isSized) return whenSized(name, [array], { chunks, dtype: "int64" }, ([x]) => argReduce(name, x, options));
  if (axes.length !== 1) return expandDims(argReduce(name, ravel(array)), keepdims ? axes : []);
  if (!name.startsWith("nan") || !isFloat(array.dtype)) {
    return reduce(name.endsWith("min") ? "argmin" : "argmax", array, options);
  }
  const spec = { name, chunks, operation: CHECK_FOUND, params: name };
  return new Chunkwise([reduce(name, array, options)], { ...spec, dtype: "int64" });
}
