// What each method of an array builds. Lazy arrays, computed ones and `da` all take their methods from here.
import { broadcastTo, expandDims, squeeze, swapaxes, transpose } from "../../array/indexing/axes.ts";
import { getitem, type Index } from "../../array/indexing/getitem.ts";
import { ravel, reshape } from "../../array/indexing/reshape.ts";
import { dot, matmul } from "../../array/linalg/products.ts";
import { astype, clip } from "../../array/plan/blockwise.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { map, mapBlocks, type MapBlocksOptions, type UserFunction } from "../../array/plan/map-blocks.ts";
import { mapOverlap } from "../../array/plan/overlap.ts";
import { type ArgOptions, argReduce } from "../../array/reduce/arg-reductions.ts";
import { reduce, type ReduceOptions, type ReductionName } from "../../array/reduce/reductions.ts";
import { scan } from "../../array/reduce/scan.ts";
import { quantile } from "../../array/sort/quantile.ts";
import { isin } from "../../array/sort/sets.ts";
import { topk } from "../../array/sort/topk.ts";
import { NDArray } from "../../values/ndarray.ts";
import type { NumericType, Scalar } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { defineMethods } from "../methods.ts";
import { defineOperators, type Operator } from "../operators.ts";
import type { ArrayIndex, ArrayMethods, Axes, AxisOption } from "./array-methods.ts";
import { applyToArrays, DaskArray, exprOf } from "./dask-array.ts";
import type { ArrayLike } from "./types.ts";
import { ufuncs } from "./ufuncs.ts";

export type Builder = (x: ArrayExpr, ...args: never[]) => ArrayExpr;

export type MethodName = Exclude<keyof ArrayMethods, Operator>;

export function builders(): Record<MethodName, Builder> {
  const reduction = (name: ReductionName) => (x: ArrayExpr, options?: ReduceOptions) => reduce(name, x, options);
  return {
    astype: (x, type: NumericType) => astype(x, type),
    get: (x, ...indices: ArrayIndex[]) => getitem(x, indices.map(indexOf)),
    transpose,
    swapaxes,
    reshape,
    ravel,
    squeeze: (x, options?: AxisOption<Axes>) => squeeze(x, axisIn(options)),
    expandDims: (x, axis: AxisOption<Axes>) => expandDims(x, axisIn(axis) ?? 0),
    broadcastTo,
    sum: reduction("sum"),
    prod: reduction("prod"),
    min: reduction("min"),
    max: reduction("max"),
    mean: reduction("mean"),
    var: reduction("var"),
    std: reduction("std"),
    any: reduction("any"),
    all: reduction("all"),
    median: (x, options?: ReduceOptions) => quantile("median", x, 0.5, options),
    quantile: (x, q: number, options?: ReduceOptions) => quantile("quantile", x, q, options),
    argmin: (x, options?: ArgOptions) => argReduce("argmin", x, options),
    argmax: (x, options?: ArgOptions) => argReduce("argmax", x, options),
    cumsum: (x, options?: AxisOption) => scan("cumsum", x, axisIn(options)),
    cumprod: (x, options?: AxisOption) => scan("cumprod", x, axisIn(options)),
    topk: (x, k: number, options?: AxisOption) => topk("topk", x, k, axisIn(options)),
    argtopk: (x, k: number, options?: AxisOption) => topk("argtopk", x, k, axisIn(options)),
    clip: (x, low?: ArrayLike | null, high?: ArrayLike | null) => clip(x, boundOf(low), boundOf(high)),
    round: (x, options?: { decimals?: number }) => ufuncs.round(new DaskArray(x), options).expr,
    isin: (x, candidates: ArrayLike) => isin(x, exprOf(candidates)),
    dot: (x, other: ArrayLike) => dot(x, exprOf(other)),
    matmul: (x, other: ArrayLike) => matmul(x, exprOf(other)),
    map,
    mapBlocks: (x, fn: UserFunction, options?: MapBlocksOptions) => mapBlocks([x], fn, options),
    mapOverlap,
  };
}

function indexOf(index: ArrayIndex): Index {
  return index instanceof DaskArray || index instanceof NDArray ? exprOf(index) : index;
}

function boundOf(bound: ArrayLike | null | undefined): ArrayExpr | Scalar | undefined {
  if (bound === null || bound === undefined) return undefined;
  return isScalar(bound) ? bound : exprOf(bound);
}

export function axisIn<Axis extends Axes>(options: AxisOption<Axis> = {}): Axis | undefined {
  if (typeof options === "number" || Array.isArray(options)) return options as Axis;
  return (options as { axis?: Axis | null }).axis ?? undefined;
}

/** @param finish Builds an expression, and turns it into what the class's methods return. */
export function defineArrayMethods(
  target: { prototype: ArrayLike },
  finish: (build: () => ArrayExpr) => unknown,
): void {
  const methods = Object.entries<Builder>(builders()).map(([name, build]) => {
    function method(this: ArrayLike, ...args: never[]): unknown {
      return finish(() => build(exprOf(this), ...args));
    }
    return [name, method] as const;
  });
  defineMethods(target, Object.fromEntries(methods));
  defineMethods(target, {
    get T(): unknown {
      return finish(() => transpose(exprOf(this)));
    },
    applyOperator: (op: Operator, operands: readonly ArrayLike[]) => finish(() => applyToArrays(op, operands).expr),
  });
  defineOperators(target as never);
}
