// Gives a computed array the methods of a lazy one. Each builds the same expression and computes it at once.
import { assemblyOf } from "../../array/plan/assemble.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { FromValues, whileBorrowing } from "../../array/plan/from-array.ts";
import { currentScratch, forUser } from "../../array/plan/lent-arrays.ts";
import { inputsFirst } from "../../graph/walk.ts";
import { pooledWorkspace } from "../../memory/buffer-pool.ts";
import type { Expr } from "../../plan/expr.ts";
import { inheritLineage } from "../../plan/lineage.ts";
import { computeNow } from "../../plan/now.ts";
import { NDArray } from "../../values/ndarray.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { type ArrayFileMethods, defineArrayFileMethods } from "../files/arrays.ts";
import type { ArrayMethods } from "./array-methods.ts";
import { defineArrayMethods } from "./builders.ts";

declare module "../../values/ndarray.ts" {
  interface NDArray<Item> extends ArrayMethods, ArrayFileMethods {
    /** With the axes reversed. */
    readonly T: NDArray<Item>;
  }
}

function evaluate(build: () => ArrayExpr): unknown {
  const array = whileBorrowing(build);
  return inheritLineage(computed(array), array);
}

function computed(array: ArrayExpr): unknown {
  const { operation, params } = assemblyOf(array);
  const inputs = computeNow(array, undefined, currentScratch()).blocks as TypedArray[];
  const isBorrowed = (node: Expr): boolean =>
    node instanceof FromValues && node.values.data.buffer === inputs[0].buffer;
  if (inputs.length === 1 && array.isSized && array.ndim > 0) {
    const isOthers = currentScratch()?.has(inputs[0]) || inputsFirst<Expr>([array]).some(isBorrowed);
    return isOthers ? forUser(inputs[0], array.shape, array.dtype) : new NDArray(inputs[0], array.shape, array.dtype);
  }
  return operation.run({ params, inputs, arg: undefined, user: undefined, workspace: pooledWorkspace });
}

defineArrayMethods(NDArray, evaluate);
defineArrayFileMethods(NDArray);

export { NDArray };
