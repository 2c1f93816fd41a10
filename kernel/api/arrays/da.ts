// The functions that make and combine lazy arrays.
import {
  arange,
  type ArangeOptions,
  type CreateOptions,
  full,
  linspace,
  type LinspaceOptions,
} from "../../array/creation.ts";
import { concatenate, stack } from "../../array/concatenate.ts";
import { eye, type EyeOptions } from "../../array/eye.ts";
import { fromArray, type FromArrayOptions, type NestedValues } from "../../array/from-array.ts";
import { reduce, type ReduceOptions, type ReductionName, type VarianceOptions } from "../../array/reductions.ts";
import type { ElementwiseOp } from "../../simd/elementwise.ts";
import type { Scalar } from "../../simd/numeric-types.ts";
import type { NDArray } from "../../values/ndarray.ts";
import type { Shape } from "../../values/shape.ts";
import { algebra } from "./algebra.ts";
import { axisIn } from "./array-methods.ts";
import { random } from "./random.ts";
import { stats } from "./stats.ts";
import { ufuncs } from "./ufuncs.ts";
import { applyToArrays, type ArrayLike, DaskArray, exprOf, type Shaped } from "./dask-array.ts";

export { NDArray } from "./eager.ts";
export { DaskArray } from "./dask-array.ts";

type Bound = number | bigint;

function ufunc<Operands extends ArrayLike[] = [x: ArrayLike]>(op: ElementwiseOp): (...operands: Operands) => DaskArray {
  return (...operands) => applyToArrays(op, operands);
}

function reduction<Options = ReduceOptions>(name: ReductionName): (x: ArrayLike, options?: Options) => DaskArray {
  return (x, options) => new DaskArray(reduce(name, exprOf(x), options as VarianceOptions));
}

/** The values from `start`, or from 0, up to but not including `stop`. */
function arangeArray(stop: Bound, options?: ArangeOptions): DaskArray<NDArray>;
function arangeArray(start: Bound, stop: Bound, options?: ArangeOptions): DaskArray<NDArray>;
function arangeArray(first: Bound, second?: Bound | ArangeOptions, options: ArangeOptions = {}): DaskArray<NDArray> {
  const hasStart = second !== undefined && typeof second !== "object";
  return new DaskArray(hasStart ? arange(first, second, options) : arange(0, first, second ?? options));
}

export const da = {
  arange: arangeArray,
  /** Evenly spaced values from `start` to `stop`. */
  linspace: (start: number, stop: number, options: LinspaceOptions = {}): DaskArray<NDArray> =>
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
  ): DaskArray<Values extends Scalar ? Scalar : NDArray> => new DaskArray(fromArray(values, options)),

  eye: (n: number, options?: EyeOptions): DaskArray<NDArray<number>> => new DaskArray(eye(n, options)),
  concatenate: (list: readonly ArrayLike[], options?: { axis?: number }): DaskArray<NDArray> =>
    new DaskArray(concatenate(list.map(exprOf), axisIn("concatenate", options))),
  stack: (list: readonly ArrayLike[], options?: { axis?: number }): DaskArray<NDArray> =>
    new DaskArray(stack(list.map(exprOf), axisIn("stack", options))),
  random,
  stats,
  ...algebra,
  ...ufuncs,

  where: ufunc<[condition: ArrayLike, a: ArrayLike, b: ArrayLike]>("where"),

  sum: reduction("sum"),
  prod: reduction("prod"),
  min: reduction("min"),
  max: reduction("max"),
  mean: reduction("mean"),
  var: reduction<VarianceOptions>("var"),
  std: reduction<VarianceOptions>("std"),
  any: reduction("any"),
  all: reduction("all"),
};
