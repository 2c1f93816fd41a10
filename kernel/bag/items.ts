// A bag's partition is a stream of lists of items. Between fused steps a list is live; in the block store it is packed.
import { deserialize, serialize } from "node:v8";
import { andThen, type Eventually } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import { type Storable, STORED_FORM, Stream } from "../graph/stream.ts";
import { packResult, unpackResult } from "../shipping/results.ts";

/** The most items that a source or a bucket passes on at once. */
export const LIST_LENGTH = 4096;

export type PackedItems = { readonly length: number } & (
  | { readonly numbers: Float64Array }
  /** Plain data, in V8's own format. */
  | { readonly bytes: Uint8Array }
  | { readonly values: unknown }
);

export class Items implements Storable {
  constructor(readonly list: unknown[]) {}

  [STORED_FORM](): PackedItems {
    return packItems(this.list);
  }
}

export function packItems(list: readonly unknown[]): PackedItems {
  const { length } = list;
  let numbers = 0;
  while (numbers < length && typeof list[numbers] === "number") numbers++;
  if (numbers === length) return { length, numbers: new Float64Array(list as number[]) };
  return isPlain(list, 0) ? { length, bytes: serialize(list) } : { length, values: packResult(list) };
}

/** Deeper data, and so any cycle, takes the general way. */
const DEEPEST_PLAIN = 10;

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value !== "object") return typeof value !== "function" && typeof value !== "symbol";
  if (value === null) return true;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Date.prototype) return true;
  if (depth === DEEPEST_PLAIN) return false;
  if (prototype === Array.prototype) return (value as unknown[]).every((item) => isPlain(item, depth + 1));
  if (prototype !== Object.prototype) return false;
  for (const key in value) if (!isPlain((value as Record<string, unknown>)[key], depth + 1)) return false;
  return true;
}

/** The items are the caller's own. */
function open(part: Items | PackedItems): Eventually<unknown[]> {
  if (part instanceof Items) return part.list;
  if ("bytes" in part) return deserialize(part.bytes) as unknown[];
  if ("values" in part) return unpackResult(part.values) as Eventually<unknown[]>;
  const list = new Array<unknown>(part.length);
  for (let at = 0; at < list.length; at++) list[at] = part.numbers[at];
  return list;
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
    const list = open(part);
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
