// Gives a computed array the methods of a lazy one. Each builds the same expression and computes it at once.
import { assemblyOf } from "../../array/assemble.ts";
import type { ArrayExpr } from "../../array/expr.ts";
import { privateWorkspace } from "../../memory/tree.ts";
import { computeNow } from "../../plan/now.ts";
import { NDArray } from "../../values/ndarray.ts";
import { type ArrayFileMethods, defineArrayFileMethods } from "../files/arrays.ts";
import type { ArrayMethods } from "./array-methods.ts";
import { defineArrayMethods } from "./builders.ts";

declare module "../../values/ndarray.ts" {
  interface NDArray<Item> extends ArrayMethods, ArrayFileMethods {
    /** With the axes reversed. */
    readonly T: NDArray<Item>;
  }
}

function evaluate(array: ArrayExpr): unknown {
  const { operation, params } = assemblyOf(array);
  const inputs = computeNow(array).blocks;
  return operation.run({ params, inputs, arg: undefined, user: undefined, workspace: privateWorkspace });
}

defineArrayMethods(NDArray, evaluate);
defineArrayFileMethods(NDArray);

export { NDArray };
