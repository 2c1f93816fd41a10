// The functions that make and combine lazy arrays.
import {
  arange,
  type ArangeOptions,
  type CreateOptions,
  full,
  linspace,
  type LinspaceOptions,
} from "../../array/plan/creation.ts";
import { FromDelayed } from "../../array/plan/delayed-blocks.ts";
import { eye, type EyeOptions } from "../../array/plan/eye.ts";
import { fromArray, type FromArrayOptions, type NestedValues } from "../../array/plan/from-array.ts";
import { DaskError } from "../../base/errors.ts";
import { NDArray } from "../../values/ndarray.ts";
import type { NumericType, Scalar } from "../../values/numeric-types.ts";
import { checkShape, type Shape } from "../../values/shape.ts";
import { Delayed } from "../delayed.ts";
import { fromHdf5, fromNpy, fromZarr, toNpy, toZarr } from "../files/arrays.ts";
import { algebra } from "./algebra.ts";
import { DaskArray } from "./dask-array.ts";
import { functions } from "./functions.ts";
import { random } from "./random.ts";
import { stats } from "./stats.ts";
import { ufuncs } from "./ufuncs.ts";
import type { ItemOf, Shaped } from "./types.ts";
import { cacheOf } from "../../array/plan/map-blocks.ts";
import { functionsBehind } from "../../delayed/nodes.ts";

export { NDArray } from "./eager.ts";
export { DaskArray } from "./dask-array.ts";

type Bound = number | bigint;

/** The values from `start`, or from 0, up to but not including `stop`. */
function arangeArray(stop: Bound, options?: ArangeOptions): DaskArray<NDArray<number>>;
function arangeArray(start: Bound, stop: Bound, options?: ArangeOptions): DaskArray<NDArray<number>>;
function arangeArray(
  first: Bound,
  second?: Bound | ArangeOptions,
  options: ArangeOptions = {},
): DaskArray<NDArray<number>> {
  const hasStart = second !== undefined && typeof second !== "object";
  return new DaskArray(hasStart ? arange(first, second, options) : arange(0, first, second ?? options));
}

export const da = {
  arange: arangeArray,
  /** Evenly spaced values from `start` to `stop`. */
  linspace: (start: number, stop: number, options: LinspaceOptions = {}): DaskArray<NDArray<number>> =>
    new DaskArray(linspace(start, stop, options)),
  zeros: <const Size extends number | Shape>(shape: Size, options: CreateOptions = {}): Shaped<Size> =>
    new DaskArray(full("zeros", shape, 0, options, "float64")),
  ones: <const Size extends number | Shape>(shape: Size, options: CreateOptions = {}): Shaped<Size> =>
    new DaskArray(full("ones", shape, 1, options, "float64")),
  full: <const Size extends number | Shape>(shape: Size, value: Scalar, options: CreateOptions = {}): Shaped<Size> =>
    new DaskArray(full("full", shape, value, options)),
  /** Copies nested lists, a typed array or an `NDArray`. Lists of whole numbers become int64, and others float64. */
  fromArray: <Values extends NestedValues | NDArray>(
    values: Values,
    options?: FromArrayOptions,
  ): DaskArray<Values extends Scalar ? ItemOf<Values> : NDArray<ItemOf<Values>>> =>
    new DaskArray(fromArray(values, options)),

  eye: (n: number, options?: EyeOptions): DaskArray<NDArray<number>> => new DaskArray(eye(n, options)),
  /** An array of one block, whose values a delayed call gives. Join several with `concatenate` or `stack`. */
  fromDelayed(
    value: Delayed,
    options: { readonly shape: number | Shape; readonly dtype?: NumericType },
  ): DaskArray<NDArray<number>> {
    if (!(value instanceof Delayed)) throw new DaskError("fromDelayed needs the result of a delayed call.");
    const cache = cacheOf(...functionsBehind([value.expr]));
    return new DaskArray(
      new FromDelayed(value.expr, checkShape("shape", options.shape), options.dtype ?? "float64", cache),
    );
  },

  fromNpy,
  fromZarr,
  fromHdf5,
  toNpy,
  toZarr,

  ...functions,
  random,
  stats,
  ...algebra,
  ...ufuncs,
};
