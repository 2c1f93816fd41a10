// A bag's partition is a stream of lists of items. Between fused steps a list is live; in the block store it is packed.
import { andThen, type Eventually } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import { type Storable, STORED_FORM, Stream } from "../graph/stream.ts";
import type { Pair } from "./keys.ts";
import { type PackedItems, packItems, packPairs, unpackItems } from "./packing.ts";

/** The most items that a source or a bucket passes on at once. */
export const LIST_LENGTH = 4096;

export class Items implements Storable {
  constructor(readonly list: unknown[]) {}

  [STORED_FORM](): PackedItems {
    return packItems(this.list);
  }
}

/** The `[key, item]` pairs that a shuffle scatters, or a fold by key gives. */
export class Pairs extends Items {
  override [STORED_FORM](): PackedItems {
    return packPairs(this.list as Pair[], false);
  }
}

/** The `[key, items]` pairs that a group-by gives. */
export class Groups extends Items {
  override [STORED_FORM](): PackedItems {
    return packPairs(this.list as Pair[], true);
  }
}

/** Gives each list of some partitions to `take`, until that returns false. */
export function readItems(
  partitions: readonly unknown[],
  take: (list: unknown[]) => boolean,
  skipped = 0,
): Eventually<void> {
  let seen = 0;
  let loading: Promise<unknown[]> | undefined;
  const drained = Stream.concat(partitions as Stream<Items | PackedItems>[]).drain((part) => {
    if (seen++ < skipped) return true;
    checkStop();
    const list = part instanceof Items ? part.list : unpackItems(part);
    if (!(list instanceof Promise)) return take(list);
    loading = list;
    return false;
  });
  // A sink cannot wait for a module that packed items need. But such items are stored, so they can be read again.
  return andThen(drained, () => loading?.then(() => readItems(partitions, take, seen - 1)));
}

export function forEachItem(partitions: readonly unknown[], take: (item: unknown) => void): Eventually<void> {
  return readItems(partitions, (list) => {
    for (const item of list) take(item);
    return true;
  });
}

export function allItems(partitions: readonly unknown[]): Eventually<unknown[]> {
  const all: unknown[] = [];
  return andThen(
    forEachItem(partitions, (item) => all.push(item)),
    () => all,
  );
}

/** A stream of whatever `produce` gives, in lists of bounded length. */
export function streamOfItems(produce: () => Eventually<Iterable<unknown>>): Stream<Items> {
  return new Stream((sink) =>
    andThen(produce(), (items) => {
      let list: unknown[] = [];
      for (const item of items) {
        if (list.push(item) < LIST_LENGTH) continue;
        if (!sink(new Items(list))) return;
        list = [];
      }
      if (list.length > 0) sink(new Items(list));
    }),
  );
}
