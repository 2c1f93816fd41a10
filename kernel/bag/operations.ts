// The tasks that begin, shuffle and end a bag.
import { DaskError } from "../base/errors.ts";
import { andThen } from "../base/eventually.ts";
import { defineOperation } from "../graph/operation.ts";
import { Buckets, Stream } from "../graph/stream.ts";
import type { Routing } from "../plan/shuffle.ts";
import { copyResult } from "../shipping/results.ts";
import type { Initial } from "./folds.ts";
import { allItems, forEachItem, Items, LIST_LENGTH, Pairs, streamOfItems } from "./items.ts";
import { hashKey } from "./keys.ts";
import type { PackedItems } from "./packing.ts";
import { iterable } from "./steps.ts";

export const FROM_PACKED = defineOperation<undefined, readonly PackedItems[]>("bag.from-packed", ({ arg }) =>
  Stream.of(arg),
);

export const RANGE = defineOperation<undefined, readonly [number, number]>("bag.range", ({ arg: [start, end] }) => {
  return new Stream<Items>((sink) => {
    for (let first = start; first < end; first += LIST_LENGTH) {
      const list = new Array<unknown>(Math.min(LIST_LENGTH, end - first));
      for (let at = 0; at < list.length; at++) list[at] = first + at;
      if (!sink(new Items(list))) return;
    }
  });
});

/** From a user's list. */
export const FROM_VALUE = defineOperation<undefined>("bag.from-value", ({ inputs }) =>
  streamOfItems(() => iterable(inputs[0], "A bag's partition")),
);

/** All buckets together hold about this many items before they are stored. */
const MOST_PENDING = 16 * LIST_LENGTH;

/** Scatters `[key, item]` pairs among `params` partitions by the hash of the key. */
export const SCATTER = defineOperation<number, Routing>(
  "bag.scatter",
  ({ params: size, arg: { divisor, buckets }, inputs }) => {
    return new Buckets<Items>(buckets, (put) => {
      const pending = Array.from({ length: buckets }, (): unknown[] => []);
      const flush = (bucket: number): void => put(bucket, new Pairs(pending[bucket].splice(0)));
      const drained = forEachItem(inputs, (pair) => {
        const bucket = Math.floor((hashKey((pair as unknown[])[0]) % size) / divisor) % buckets;
        if (pending[bucket].push(pair) >= Math.min(LIST_LENGTH, MOST_PENDING / buckets)) flush(bucket);
      });
      return andThen(drained, () => pending.forEach((list, bucket) => list.length > 0 && flush(bucket)));
    });
  },
);

export const TO_LIST = defineOperation<undefined>("bag.to-list", ({ inputs }) => allItems(inputs), "user value");

/** The one item that a fold left. Its `user` is the result for an empty bag, if there is one. */
export const TO_RESULT = defineOperation<string>(
  "bag.to-result",
  ({ params: name, inputs, user }) =>
    andThen(allItems(inputs), (items) => {
      const ifEmpty = user as Initial;
      if (items.length === 0 && ifEmpty.length === 0) throw new DaskError(`An empty bag has no ${name}.`);
      if (items.length === 0) return copyResult(ifEmpty[0]);
      return name === "mean" ? (items[0] as number[])[0] / (items[0] as number[])[1] : items[0];
    }),
  "user value",
);
