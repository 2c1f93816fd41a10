// The methods that lazy and computed arrays share.
import { broadcastTo, expandDims, squeeze, swapaxes, transpose } from "../../array/axes.ts";
import { astype } from "../../array/blockwise.ts";
import type { ArrayExpr } from "../../array/expr.ts";
import { getitem } from "../../array/getitem.ts";
import { reduce, type ReduceOptions, type VarianceOptions } from "../../array/reductions.ts";
import { ravel, reshape } from "../../array/reshape.ts";
import { checkOptions } from "../../base/errors.ts";
import type { NumericType } from "../../simd/numeric-types.ts";
import { checkType, NDArray } from "../../values/ndarray.ts";
import type { Shape } from "../../values/shape.ts";
import { defineMethods } from "../methods.ts";
import { defineOperators, type Operator } from "../operators.ts";
import { applyToArrays, DaskArray, exprOf } from "./dask-array.ts";
import type { ArrayLike, Broadcast, ItemFor, ItemOf, Like, NumberOf, Reduced } from "./types.ts";

export type Axes = number | readonly number[];

/** An integer, a slice such as `"1:8:2"`, `"..."`, `null` for a new axis, or a list or array of integers or bools. */
export type ArrayIndex = string | null | Exclude<ArrayLike, boolean>;

type Comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge";
type Bitwise = "and" | "or" | "xor";
type Unary = "neg" | "abs" | "not";

type ArrayOperators = Record<Comparison, <Self>(this: Self, other: ArrayLike) => Like<Self, Broadcast<Self, boolean>>> &
  Record<Bitwise, <Self>(this: Self, other: ArrayLike) => Like<Self, Broadcast<Self, ItemOf<Self>>>> &
  Record<Unary, <Self>(this: Self) => Like<Self, Broadcast<Self, ItemOf<Self>>>> &
  Record<
    Exclude<Operator, Comparison | Bitwise | Unary>,
    <Self>(this: Self, other: ArrayLike) => Like<Self, Broadcast<Self, NumberOf<Self>>>
  >;

type Rearranged<Self> = Like<Self, NDArray<ItemOf<Self>>>;
type Indexed<Self> = Like<Self, NDArray<ItemOf<Self>> | ItemOf<Self>>;
type Reduction<Item, Known = ReduceOptions> = <Self, Options extends Known = Known & object>(
  this: Self,
  options?: Options,
) => Like<Self, Reduced<Options, Item>>;

export interface ArrayMethods extends ArrayOperators {
  /** Integers wrap around, and floats are cut towards zero. */
  astype<Self, Type extends NumericType>(this: Self, type: Type): Like<Self, Broadcast<Self, ItemFor<{ dtype: Type }>>>;
  /** Indexes as NumPy does, with an argument for each axis: `x.get("1:8:2", -1)` is `x[1:8:2, -1]`. */
  get<Self>(this: Self, ...indices: ArrayIndex[]): Indexed<Self>;
  /** Reorders the axes, or by default reverses them. */
  transpose<Self>(this: Self, axes?: readonly number[]): Rearranged<Self>;
  swapaxes<Self>(this: Self, first: number, second: number): Rearranged<Self>;
  /** One length may be -1, for whatever is left. */
  reshape<Self>(this: Self, shape: number | Shape): Rearranged<Self>;
  ravel<Self>(this: Self): Rearranged<Self>;
  /** Drops axes of length 1: by default, all. */
  squeeze<Self>(this: Self, options?: { readonly axis?: Axes }): Indexed<Self>;
  /** Adds axes of length 1 at these places of the result. */
  expandDims<Self>(this: Self, axis: Axes): Rearranged<Self>;
  broadcastTo<Self>(this: Self, shape: number | Shape): Rearranged<Self>;

  sum<Self, Options extends ReduceOptions = object>(
    this: Self,
    options?: Options,
  ): Like<Self, Reduced<Options, NumberOf<Self>>>;
  prod: ArrayMethods["sum"];
  min<Self, Options extends ReduceOptions = object>(
    this: Self,
    options?: Options,
  ): Like<Self, Reduced<Options, ItemOf<Self>>>;
  max: ArrayMethods["min"];
  mean: Reduction<number>;
  var: Reduction<number, VarianceOptions>;
  std: Reduction<number, VarianceOptions>;
  any: Reduction<boolean>;
  all: Reduction<boolean>;
}

type Builder = (x: ArrayExpr, ...args: never[]) => ArrayExpr;

/** What each method builds. */
export function builders() {
  const reduction = (name: Parameters<typeof reduce>[0]) => (x: ArrayExpr, options?: VarianceOptions) =>
    reduce(name, x, options);
  const indexOf = (index: ArrayIndex) =>
    index instanceof DaskArray || index instanceof NDArray ? exprOf(index) : index;
  return {
    astype: (x, type: NumericType) => astype(x, checkType(type)),
    get: (x, ...indices: ArrayIndex[]) => getitem(x, indices.map(indexOf)),
    transpose,
    swapaxes,
    reshape,
    ravel,
    squeeze: (x, options: { axis?: Axes } | Axes = {}) => squeeze(x, axisIn("squeeze", options)),
    expandDims: (x, axis: Axes) => expandDims(x, axisIn("expandDims", axis) ?? 0),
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
  } satisfies Record<Exclude<keyof ArrayMethods, Operator>, Builder>;
}

/** An axis may be given bare, or as the only option. */
export function axisIn<Axis extends Axes>(
  caller: string,
  options: Axis | { readonly axis?: Axis | null } = {},
): Axis | undefined {
  if (typeof options === "number" || Array.isArray(options)) return options as Axis;
  checkOptions(caller, options, ["axis"]);
  return (options as { axis?: Axis | null }).axis ?? undefined;
}

/** @param finish Turns an expression into what the class's methods return. */
export function defineArrayMethods(target: { prototype: ArrayLike }, finish: (expr: ArrayExpr) => unknown): void {
  const methods = Object.entries<Builder>(builders()).map(([name, build]) => {
    function method(this: ArrayLike, ...args: never[]): unknown {
      return finish(build(exprOf(this), ...args));
    }
    return [name, method] as const;
  });
  defineMethods(target, Object.fromEntries(methods));
  defineMethods(target, {
    get T(): unknown {
      return finish(transpose(exprOf(this)));
    },
    applyOperator: (op: Operator, operands: readonly ArrayLike[]) => finish(applyToArrays(op, operands).expr),
  });
  defineOperators(target as never);
}
