// The functions of `da` that take arrays. Each gives a lazy array.
import { moveaxis } from "../../array/indexing/axes.ts";
import { concatenate, stack } from "../../array/indexing/concatenate.ts";
import { diff, roll } from "../../array/indexing/neighbours.ts";
import { pad, type PadOptions, type PadWidth } from "../../array/indexing/pad.ts";
import { flip } from "../../array/indexing/slice.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { mapBlocks, type MapBlocksOptions } from "../../array/plan/map-blocks.ts";
import { type ArgOptions, argReduce } from "../../array/reduce/arg-reductions.ts";
import { bincount } from "../../array/reduce/bincount.ts";
import { type CustomOptions, customReduction } from "../../array/reduce/custom-reduction.ts";
import { histogram, type HistogramOptions } from "../../array/reduce/histogram.ts";
import { type NaNReductionName, reduceSkippingNaN, replaceNaN } from "../../array/reduce/nan-reductions.ts";
import type { ReduceOptions, VarianceOptions } from "../../array/reduce/reductions.ts";
import { scan } from "../../array/reduce/scan.ts";
import { quantile } from "../../array/sort/quantile.ts";
import { unique } from "../../array/sort/sets.ts";
import { sort } from "../../array/sort/sort.ts";
import type { NDArray } from "../../values/ndarray.ts";
import type { ArrayMethods, Axes, AxisOption, BlockResult } from "./array-methods.ts";
import { axisIn, builders, type MethodName } from "./builders.ts";
import { applyToArrays, DaskArray, exprOf } from "./dask-array.ts";
import type { ArrayLike, ArrayOf, ItemOf, NumberOf, Reduced } from "./types.ts";

type Lazy<Item = number> = DaskArray<NDArray<Item>>;
type Rearranges<Args extends unknown[]> = <X extends ArrayLike>(x: X, ...args: Args) => Lazy<ItemOf<X>>;
type Reduces<Known = ReduceOptions> = <X extends ArrayLike, Options extends Known = Known & object>(
  x: X,
  options?: Options,
) => DaskArray<Reduced<Options, NumberOf<X>>>;
type Joins = <X extends ArrayLike>(list: readonly X[], options?: AxisOption) => Lazy<ItemOf<X>>;

/** Reduces a block along `axis`. The options can be handed on, as in `(block, options) => block.sum(options)`. */
type ReduceStep = (block: NDArray<number>, options: { axis: number[]; keepdims: true }) => BlockResult;

/** The methods that are functions too, with the array first. */
type MethodFunctions = Record<"sum" | "prod" | "min" | "max" | "mean" | "median", Reduces> &
  Record<"var" | "std", Reduces<VarianceOptions>> &
  Record<"argmin" | "argmax", Reduces<ArgOptions>> &
  Record<"any" | "all", (x: ArrayLike, options?: ReduceOptions) => ArrayOf<boolean>> & {
    [Name in "quantile" | "clip" | "squeeze"]: (
      x: ArrayLike,
      ...args: Parameters<ArrayMethods[Name]>
    ) => ArrayOf<number>;
  } & {
    [
      Name in
        | "transpose"
        | "swapaxes"
        | "reshape"
        | "ravel"
        | "expandDims"
        | "broadcastTo"
        | "cumsum"
        | "cumprod"
        | "topk"
        | "argtopk"
    ]: Rearranges<Parameters<ArrayMethods[Name]>>;
  } & { isin: (x: ArrayLike, candidates: ArrayLike) => ArrayOf<boolean> };

function lazy<Args extends unknown[]>(build: (x: ArrayExpr, ...args: Args) => ArrayExpr) {
  return <Result>(x: ArrayLike, ...args: Args): DaskArray<Result> => new DaskArray(build(exprOf(x), ...args));
}

function methodFunctions(): MethodFunctions {
  const methodsOnly: MethodName[] = ["astype", "get", "map", "mapBlocks", "mapOverlap", "round", "dot", "matmul"];
  const shared = Object.entries(builders()).filter(([name]) => !methodsOnly.includes(name as MethodName));
  return Object.fromEntries(shared.map(([name, build]) => [name, lazy(build)])) as unknown as MethodFunctions;
}

function skippingNaN<Known extends ReduceOptions = ReduceOptions>(name: NaNReductionName): Reduces<Known> {
  return lazy((x, options?: ReduceOptions) => reduceSkippingNaN(name, x, options));
}

function withWeights<Options extends { readonly weights?: ArrayLike }>(
  options: Options,
): Omit<Options, "weights"> & { weights?: ArrayExpr } {
  return { ...options, weights: options.weights === undefined ? undefined : exprOf(options.weights) };
}

export const functions = {
  ...methodFunctions(),
  where: (condition: ArrayLike, a: ArrayLike, b: ArrayLike): ArrayOf<number> =>
    applyToArrays("where", [condition, a, b]) as ArrayOf<number>,

  nansum: skippingNaN("sum"),
  nanprod: skippingNaN("prod"),
  nanmin: skippingNaN("min"),
  nanmax: skippingNaN("max"),
  nanmean: skippingNaN("mean"),
  nanvar: skippingNaN<VarianceOptions>("var"),
  nanstd: skippingNaN<VarianceOptions>("std"),
  nanargmin: lazy((x, options?: ArgOptions) => argReduce("nanargmin", x, options)) as Reduces<ArgOptions>,
  nanargmax: lazy((x, options?: ArgOptions) => argReduce("nanargmax", x, options)) as Reduces<ArgOptions>,
  nanmedian: lazy((x, options?: ReduceOptions) => quantile("nanmedian", x, 0.5, options)) as Reduces,
  nanquantile: lazy((x, q: number | readonly number[], options?: ReduceOptions) =>
    quantile("nanquantile", x, q, options),
  )<NDArray<number> | number>,
  nancumsum: lazy((x, options?: AxisOption) => scan("cumsum", replaceNaN(x, 0), axisIn(options)))<NDArray<number>>,
  nancumprod: lazy((x, options?: AxisOption) => scan("cumprod", replaceNaN(x, 1), axisIn(options)))<NDArray<number>>,

  /** Sorts along an axis, by default the last. NaN comes last. */
  sort: lazy((x, options?: AxisOption) => sort(x, axisIn(options))) as Rearranges<[options?: AxisOption]>,
  /** The distinct values in ascending order. */
  unique: lazy(unique) as Rearranges<[]>,
  /** How often each of 0, 1, 2 and so on occurs. */
  bincount: lazy((x, options: { readonly weights?: ArrayLike; readonly minlength?: number } = {}) =>
    bincount(x, withWeights(options)),
  )<NDArray<number>>,
  histogram(x: ArrayLike, options: HistogramOptions<ArrayLike> = {}): [counts: Lazy, edges: Lazy] {
    const [counts, edges] = histogram(exprOf(x), withWeights(options));
    return [new DaskArray(counts), new DaskArray(edges)];
  },
  /** The differences of neighbours along an axis, by default the last, taken `n` times. */
  diff: lazy((x, options: { readonly n?: number; readonly axis?: number } = {}) => diff(x, options.n, options.axis))<
    NDArray<number>
  >,

  concatenate: ((list, options) => new DaskArray(concatenate(Array.from(list, exprOf), axisIn(options)))) as Joins,
  /** Joins arrays of one shape along a new axis. */
  stack: ((list, options) => new DaskArray(stack(Array.from(list, exprOf), axisIn(options)))) as Joins,
  moveaxis: lazy(moveaxis) as Rearranges<[source: number, destination: number]>,
  /** Reverses axes: by default, all. */
  flip: lazy((x, options?: AxisOption<Axes>) => flip(x, axisIn(options))) as Rearranges<[options?: AxisOption<Axes>]>,
  /** Without an axis, it rolls the flattened array. */
  roll: lazy((x, shift: Axes, options?: AxisOption<Axes>) => roll(x, shift, axisIn(options))) as Rearranges<
    [shift: Axes, options?: AxisOption<Axes>]
  >,
  pad: lazy(pad) as Rearranges<[width: PadWidth, options?: PadOptions]>,

  /** Calls a function on one block of each array, which are broadcast together. */
  mapBlocks: (
    fn: (...blocks: NDArray<number>[]) => BlockResult,
    arrays: readonly ArrayLike[],
    options?: MapBlocksOptions,
  ): Lazy => new DaskArray(mapBlocks(Array.from(arrays, exprOf), fn, options)),
  /** Reduces each block with `chunk`, and then their results with `aggregate`. */
  reduction: <Options extends CustomOptions<ReduceStep> = object>(
    x: ArrayLike,
    chunk: ReduceStep,
    aggregate: ReduceStep,
    options?: Options,
  ): DaskArray<Reduced<Options, number>> => new DaskArray(customReduction(exprOf(x), chunk, aggregate, options)),
};
