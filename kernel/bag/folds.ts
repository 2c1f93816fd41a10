// The reductions of bags, a row each. A partition is folded into a few items, and those of several are then merged.
import { inspect } from "node:util";
import { DaskError } from "../base/errors.ts";
import { andThen } from "../base/eventually.ts";
import { defineOperation } from "../graph/operation.ts";
import { copyResult } from "../shipping/results.ts";
import { Decimal } from "../values/decimal.ts";
import { forEachItem, Groups, Items, streamOfItems } from "./items.ts";
import { type Binop, foldByKey, type KeyedFold, keyOfPair, NOTHING, valueOfPair } from "./keyed-folds.ts";
import { compareKeys, keyFunction, type KeySpec, type Pair } from "./keys.ts";

interface Fold {
  readonly add: (item: unknown) => void;
  /** Takes one of the items that another such fold gave. By default, `add`. */
  readonly merge?: (item: unknown) => void;
  items(): unknown[];
}

/** A start for each total, in a list that is empty if there is none. */
export type Initial = readonly [] | readonly [unknown];

/** Makes a binop that also takes NOTHING for its total. Each total gets its own copy of the initial value. */
function startingFrom(initial: Initial, binop: Binop): Binop {
  const [value] = initial;
  const fresh = Array.isArray(value) && value.length === 0 ? (): unknown => [] : (): unknown => copyResult(value);
  return (total, item) => (total !== NOTHING ? binop(total, item) : initial.length > 0 ? binop(fresh(), item) : item);
}

function fold(binop: Binop, initial: Initial, combine = binop): Fold {
  let total: unknown = NOTHING;
  const [add, merge] = [startingFrom(initial, binop), startingFrom([], combine)];
  return {
    add: (item) => void (total = add(total, item)),
    merge: (item) => void (total = merge(total, item)),
    items: () => (total === NOTHING ? [] : [total]),
  };
}

function foldby(key: KeySpec, binop: Binop, initial: Initial, combine = binop): KeyedFold {
  return { keyOf: keyFunction(key), add: startingFrom(initial, binop), merge: startingFrom([], combine) };
}

function addend(item: unknown): number | bigint {
  if (typeof item === "number" || typeof item === "bigint") return item;
  if (typeof item === "boolean" || item instanceof Decimal) return Number(item);
  throw new DaskError(`Only numbers can be added, not ${inspect(item, { depth: 0 })}.`);
}

/** A sum of integers becomes a bigint where a number would round it. */
function plus(a: unknown, b: unknown): unknown {
  const [x, y] = [addend(a), addend(b)];
  const rounded = Number(x) + Number(y);
  if (typeof x === "number" && typeof y === "number" && Math.abs(rounded) <= Number.MAX_SAFE_INTEGER) return rounded;
  const areIntegers = [x, y].every((each) => typeof each === "bigint" || Number.isSafeInteger(each));
  return areIntegers ? BigInt(x) + BigInt(y) : rounded;
}

/** As in NumPy, a NaN wins. */
function extreme(sign: 1 | -1): Fold {
  return fold(
    (best, item) => (Number.isNaN(item) || (!Number.isNaN(best) && sign * compareKeys(item, best) > 0) ? item : best),
    [],
  );
}

function topk(count: number, by: KeySpec): Fold {
  const keyOf = keyFunction(by);
  let kept: Pair[] = [];
  let least: Pair | undefined;
  const trim = (): Pair[] => {
    kept = kept.sort((a, b) => compareKeys(b[0], a[0])).slice(0, count);
    least = kept[count - 1];
    return kept;
  };
  return {
    add(item) {
      const key = keyOf(item);
      if (least && compareKeys(key, least[0]) <= 0) return;
      if (kept.push([key, item]) > 2 * count + 16) trim();
    },
    items: () => trim().map((pair) => pair[1]),
  };
}

/** Its item is `[sum, count]`. */
function mean(): Fold {
  const totals = [0, 0];
  const take = (sum: number, count: number): void => {
    totals[0] += sum;
    totals[1] += count;
  };
  return {
    add: (item) => take(Number(addend(item)), 1),
    merge: (pair) => take(...(pair as [number, number])),
    items: () => (totals[1] > 0 ? [totals] : []),
  };
}

function frequencies(): KeyedFold {
  const increase = (total: unknown, count: unknown): number =>
    (total === NOTHING ? 0 : (total as number)) + (count as number);
  return { keyOf: (item) => item, valueFor: () => 1, add: increase, merge: increase };
}

function distinct(key: KeySpec): KeyedFold {
  const add: Binop = (first, item) => (first === NOTHING ? item : first);
  return { keyOf: keyFunction(key), add, listOf: (pairs) => new Items(pairs.map((pair) => pair[1])) };
}

function append(list: unknown, item: unknown): unknown {
  (list as unknown[]).push(item);
  return list;
}

/** Of `[key, item]` pairs: every key's items or, given a binop, their total. */
function gather(binop: Binop = append, initial: Initial = [[]]): KeyedFold {
  const totals = { keyOf: keyOfPair, valueFor: valueOfPair, add: startingFrom(initial, binop) };
  return binop === append ? { ...totals, keepsValues: true, listOf: (pairs) => new Groups(pairs) } : totals;
}

const FOLDS = {
  fold,
  foldby,
  topk,
  mean,
  frequencies,
  distinct,
  gather,
  min: () => extreme(-1),
  max: () => extreme(1),
  count: () => fold((count) => (count as number) + 1, [0], plus),
  sum: () => fold(plus, [0]),
} satisfies Record<string, (...args: never[]) => Fold | KeyedFold>;

export type FoldName = keyof typeof FOLDS;

export interface FoldParams {
  readonly name: FoldName;
  /** Whether its last input is a partition. Every other input is the result of a fold. */
  readonly takesItems: boolean;
}

/** Its `user` is the list of the fold's arguments. */
export const FOLD = defineOperation<FoldParams>("bag.fold", ({ params: { name, takesItems }, inputs, user }) => {
  const state = (FOLDS[name] as (...args: unknown[]) => Fold | KeyedFold)(...(user as unknown[]));
  const results = takesItems ? inputs.length - 1 : inputs.length;
  if ("keyOf" in state) return foldByKey(state, inputs.slice(0, results), inputs.slice(results));
  return streamOfItems(() => {
    const merged = forEachItem(inputs.slice(0, results), state.merge ?? state.add);
    const added = andThen(merged, () => forEachItem(inputs.slice(results), state.add));
    return andThen(added, () => state.items());
  });
});
