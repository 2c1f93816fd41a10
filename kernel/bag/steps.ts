// The steps that go through a partition item by item, a row each. Graph fusion chains them.
import { inspect } from "node:util";
import { DaskError } from "../base/errors.ts";
import { andThen } from "../base/eventually.ts";
import { Opaque, refuseOpaque } from "../base/opaque.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import { allItems, Items, readItems, streamOfItems } from "./items.ts";
import { KeyedPairs, keyFunction, type KeySpec, property } from "./keys.ts";

type ItemFunction = (item: unknown) => unknown;

/** From one list to the next. It may change the list that it is given. */
type ListFunction = (list: unknown[]) => unknown[];

type Step = (...args: never[]) => ListFunction;

export function iterable(value: unknown, caller: string): Iterable<unknown> {
  if (typeof value === "object" && value !== null && Symbol.iterator in value) return value as Iterable<unknown>;
  throw new DaskError(`${caller} needs a list or another iterable object, not ${inspect(value, { depth: 0 })}.`);
}

function map(fn: ItemFunction): ListFunction {
  return (list) => {
    for (let at = 0; at < list.length; at++) list[at] = settled(fn(list[at]));
    return list;
  };
}

function filter(test: ItemFunction): ListFunction {
  return (list) => list.filter((item) => truthOf(settled(test(item))));
}

function truthOf(result: unknown): unknown {
  return result instanceof Opaque ? refuseOpaque(result) : result;
}

function flatMap(fn: ItemFunction, caller = "flatMap"): ListFunction {
  return (list) => {
    const results: unknown[] = [];
    for (const item of list) for (const result of iterable(fn(item), caller)) results.push(result);
    return results;
  };
}

function settled(result: unknown): unknown {
  if (result instanceof Promise) throw new DaskError("A function that returns a promise must be declared async here.");
  return result;
}

export const STEPS = {
  map,
  filter,
  flatMap,
  flatten: () => flatMap((item) => item, "flatten"),
  pluck: (key: PropertyKey, ...fallback: unknown[]) => map((item) => property(item, key, fallback)),
  keyed: (key: KeySpec) => {
    const keyOf = keyFunction(key);
    return map((item) => [keyOf(item), item]);
  },
  join: (others: unknown[], ...keys: [KeySpec, KeySpec]) => {
    const [onSelf, onOther] = keys.map(keyFunction);
    const byKey = new KeyedPairs<unknown[] | undefined>();
    for (const other of others) (byKey.pairOf(onOther(other), undefined)[1] ??= []).push(other);
    return flatMap((item) => byKey.find(onSelf(item))?.[1]?.map((other) => [other, item]) ?? []);
  },
} satisfies Record<string, Step>;

export type StepName = keyof typeof STEPS;

/** Its `user` is the list of the step's arguments. */
export const STEP = defineOperation<StepName>("bag.step", ({ params, inputs, user }) => {
  return new Stream<Items>((sink) => {
    const apply = (STEPS[params] as Step)(...(user as never[]));
    return readItems(inputs, (list) => {
      const results = apply(list);
      return results.length === 0 || sink(new Items(results));
    });
  });
});

/** A step whose function is async. It awaits the items' results one after another, then applies the step to those. */
export const ASYNC_STEP = defineOperation<"map" | "flatMap" | "filter">("bag.async-step", ({ params, inputs, user }) =>
  streamOfItems(async () => {
    const [fn] = user as [ItemFunction];
    const items = await allItems(inputs);
    const results: unknown[] = [];
    for (const item of items) results.push(await fn(item));
    let next = 0;
    return STEPS[params](() => results[next++])(items);
  }),
);

export const MAP_PARTITION = defineOperation<undefined>("bag.map-partition", ({ inputs, user }) =>
  streamOfItems(() => {
    const [fn] = user as [ItemFunction];
    return andThen(andThen(allItems(inputs), fn), (result) => iterable(result, "mapPartitions"));
  }),
);

/** The first items of all of its inputs together. */
export const TAKE = defineOperation<number>("bag.take", ({ params: count, inputs }) => {
  return new Stream<Items>((sink) => {
    let left = count;
    return readItems(inputs, (list) => {
      const taken = list.slice(0, left);
      left -= taken.length;
      return sink(new Items(taken)) && left > 0;
    });
  });
});
