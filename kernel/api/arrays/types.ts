// What the compiler knows of an array: whether it has dimensions, and what its items are in JavaScript.
import type { NestedValues } from "../../array/plan/from-array.ts";
import type { NDArray } from "../../values/ndarray.ts";
import type { Scalar } from "../../values/numeric-types.ts";
import type { Collection } from "../collection.ts";
import type { DaskArray } from "./dask-array.ts";

/** Whatever is accepted in place of a lazy array. */
export type ArrayLike = DaskArray<unknown> | NDArray | NestedValues;

export type Shaped<Size, Item = number> = DaskArray<Size extends readonly [] ? Item : NDArray<Item>>;

/** A lazy array that may or may not have dimensions. */
export type ArrayOf<Item> = DaskArray<NDArray<Item> | Item>;

type ValueOf<Self> = Self extends Collection<infer Result> ? Result : Self;

type ItemIn<Value> =
  Value extends NDArray<infer Item>
    ? Item
    : Value extends boolean
      ? boolean
      : Value extends bigint | BigInt64Array | BigUint64Array | readonly bigint[]
        ? number | bigint
        : Value extends number | ArrayBufferView | readonly number[] | readonly (readonly number[])[]
          ? number
          : Scalar;

export type ItemOf<Self> = ItemIn<ValueOf<Self>>;

/** The items after arithmetic, which counts bools. */
export type NumberOf<Self> = bigint extends ItemOf<Self> ? number | bigint : number;

/** Keeps the kind of items that a `dtype` option asks for. */
export type ItemFor<Options, Otherwise = number> = Options extends { dtype: infer Type }
  ? Type extends "bool"
    ? boolean
    : Type extends "int64" | "uint64"
      ? number | bigint
      : number
  : Otherwise;

/** The result of a method: lazy or computed, as the array itself is. */
export type Like<Self, Result> = Self extends NDArray<unknown> ? Result : DaskArray<Result>;

/** An array with dimensions keeps them under any element-wise operation. */
export type Broadcast<Self, Item> = [ValueOf<Self>] extends [NDArray<unknown>] ? NDArray<Item> : NDArray<Item> | Item;

/** A reduction of every axis is known to compute to a scalar. */
export type Reduced<Options, Item> = Options extends { keepdims: true } | { axis: number | readonly number[] }
  ? NDArray<Item> | Item
  : Item;
