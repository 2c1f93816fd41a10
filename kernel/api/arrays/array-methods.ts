// The methods that lazy and computed arrays share, as the compiler sees them. builders.ts has what they build.
import type { BlockInfo, MapBlocksOptions, MapOptions } from "../../array/plan/map-blocks.ts";
import type { OverlapOptions } from "../../array/plan/overlap.ts";
import type { ArgOptions } from "../../array/reduce/arg-reductions.ts";
import type { ReduceOptions, VarianceOptions } from "../../array/reduce/reductions.ts";
import type { NDArray } from "../../values/ndarray.ts";
import type { NumericType, Scalar } from "../../values/numeric-types.ts";
import type { Shape } from "../../values/shape.ts";
import type { Operator } from "../operators.ts";
import type { ArrayLike, Broadcast, ItemFor, ItemOf, Like, NumberOf, Reduced } from "./types.ts";

export type Axes = number | readonly number[];

/** An integer, a slice such as `"1:8:2"`, `"..."`, `null` for a new axis, or a list or array of integers or bools. */
export type ArrayIndex = string | null | Exclude<ArrayLike, boolean>;

/** An axis may be given bare, or as the only option. */
export type AxisOption<Axis = number> = Axis | { readonly axis?: Axis | null };

export type BlockResult = ArrayLike | Promise<ArrayLike>;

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
  get<Self, Indices extends ArrayIndex[]>(
    this: Self,
    ...indices: Indices
  ): Indices[number] extends number | bigint ? Indexed<Self> : Rearranged<Self>;
  /** Reorders the axes, or by default reverses them. */
  transpose<Self>(this: Self, axes?: readonly number[]): Rearranged<Self>;
  swapaxes<Self>(this: Self, first: number, second: number): Rearranged<Self>;
  /** One length may be -1, for whatever is left. */
  reshape<Self>(this: Self, shape: number | Shape): Rearranged<Self>;
  ravel<Self>(this: Self): Rearranged<Self>;
  /** Drops axes of length 1: by default, all. */
  squeeze<Self>(this: Self, options?: AxisOption<Axes>): Indexed<Self>;
  /** Adds axes of length 1 at these places of the result. */
  expandDims<Self>(this: Self, axis: AxisOption<Axes>): Rearranged<Self>;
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
  /** Exact. */
  median: Reduction<number>;
  /** Exact, and interpolated linearly. A list of fractions gives the result a first axis. */
  quantile<Self, Q extends number | readonly number[], Options extends ReduceOptions = object>(
    this: Self,
    q: Q,
    options?: Options,
  ): Like<Self, Q extends number ? Reduced<Options, number> : NDArray<number>>;
  /** The first position of the least value, or of NaN. */
  argmin: Reduction<number, ArgOptions>;
  argmax: Reduction<number, ArgOptions>;
  /** Without an axis, it runs over the flattened array. */
  cumsum<Self>(this: Self, options?: AxisOption): Like<Self, NDArray<NumberOf<Self>>>;
  cumprod: ArrayMethods["cumsum"];
  /** The `k` largest along an axis, by default the last, largest first. A negative `k` gives the smallest. */
  topk<Self>(this: Self, k: number, options?: AxisOption): Rearranged<Self>;
  argtopk<Self>(this: Self, k: number, options?: AxisOption): Like<Self, NDArray<number>>;

  /** A bound that is null or left out is no bound. */
  clip<Self>(this: Self, low?: ArrayLike | null, high?: ArrayLike | null): Like<Self, Broadcast<Self, NumberOf<Self>>>;
  /** Rounds halves to even. */
  round<Self>(this: Self, options?: { readonly decimals?: number }): Like<Self, Broadcast<Self, NumberOf<Self>>>;
  isin<Self>(this: Self, candidates: ArrayLike): Like<Self, Broadcast<Self, boolean>>;
  dot<Self>(this: Self, other: ArrayLike): Like<Self, NDArray<NumberOf<Self>> | NumberOf<Self>>;
  matmul: ArrayMethods["dot"];

  /** Calls a function on each value. */
  map<Self, const Options extends MapOptions = object>(
    this: Self,
    fn: (value: ItemOf<Self>) => Scalar,
    options?: Options,
  ): Like<Self, Broadcast<Self, ItemFor<Options>>>;
  /** Calls a function on each block. The result has the same shape and chunks unless the options say otherwise. */
  mapBlocks<Self, const Options extends MapBlocksOptions = object>(
    this: Self,
    fn: (block: NDArray<ItemOf<Self>>, info: BlockInfo) => BlockResult,
    options?: Options,
  ): Like<Self, NDArray<ItemFor<Options>>>;
  /** Calls a function on each block with a margin of its neighbours' values, and cuts the margin off the result. */
  mapOverlap<Self, const Options extends OverlapOptions>(
    this: Self,
    fn: (block: NDArray<ItemOf<Self>>) => BlockResult,
    options: Options,
  ): Like<Self, NDArray<ItemFor<Options>>>;
}
