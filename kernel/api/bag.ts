import { type BagExpr, bagOfBlocks } from "../bag/bag-expr.ts";
import type { FoldName, Initial } from "../bag/folds.ts";
import { foldInTree, foldInTurn, groupBy, mapPartitions, partitionAsList, resultOf, step, take } from "../bag/nodes.ts";
import { TO_LIST } from "../bag/operations.ts";
import { iterable } from "../bag/steps.ts";
import { checkCount } from "../base/errors.ts";
import { STANDS_FOR_VALUES } from "../base/opaque.ts";
import { formatCount } from "../base/sizes.ts";
import { type View, VIEW } from "../base/views.ts";
import { FromValues } from "../convert/values-to-frame.ts";
import { ReturnedSchema, type SchemaOptions } from "../frame/exec/functions/returned.ts";
import type { Layer, Step } from "../graph/layer.ts";
import { writeText, type WriteTextOptions } from "../io/formats/text/write.ts";
import { Collection } from "./collection.ts";
import { type ComputeOptions, perform } from "./compute.ts";
import { Delayed } from "./delayed.ts";
import { DataFrame } from "./frames/dataframe.ts";

export interface FoldOptions<Total> {
  /** What each total starts from. Without it, a total starts from its first item. */
  readonly initial?: Total;
  /** Merges the totals of two partitions, so that they can be folded side by side. Each then starts from `initial`. */
  readonly combine?: (a: Total, b: Total) => Total;
}

/** A function of an item, or the name of one of its properties. */
export type KeyOf<Item, Key> = ((item: Item) => Key) | keyof Item;

/** A lazy, ordered sequence of any values, cut into partitions. It computes to a list. */
export class Bag<Item = unknown> extends Collection<Item[], BagExpr> {
  get npartitions(): number {
    return this.expr.npartitions;
  }

  map<Result>(fn: (item: Item) => Result): Bag<Awaited<Result>> {
    return new Bag(step(this.expr, "map", fn));
  }

  filter<Kept extends Item>(test: (item: Item) => item is Kept): Bag<Kept>;
  filter(test: (item: Item) => unknown): Bag<Item>;
  filter(test: (item: Item) => unknown): Bag<Item> {
    return new Bag(step(this.expr, "filter", test));
  }

  flatMap<Result>(fn: (item: Item) => Iterable<Result> | Promise<Iterable<Result>>): Bag<Result> {
    return new Bag(step(this.expr, "flatMap", fn));
  }

  flatten<Inner>(this: Bag<Iterable<Inner>>): Bag<Inner> {
    return new Bag(step(this.expr, "flatten"));
  }

  /** One property of each item. An item that lacks it is an error, unless there is a `default`. */
  pluck<Key extends keyof Item>(key: Key, options: { readonly default?: unknown } = {}): Bag<Item[Key]> {
    return new Bag(step(this.expr, "pluck", key, ...("default" in options ? [options.default] : [])));
  }

  mapPartitions<Result>(fn: (items: Item[]) => Iterable<Result> | Promise<Iterable<Result>>): Bag<Result> {
    return new Bag(mapPartitions(this.expr, fn));
  }

  /** An `[other, item]` pair for every match with a list that fits in memory. */
  join<Other>(
    others: Iterable<Other>,
    onSelf: KeyOf<Item, unknown>,
    onOther?: KeyOf<Other, unknown>,
  ): Bag<[Other, Item]> {
    return new Bag(step(this.expr, "join", [...iterable(others, "join")], onSelf, onOther ?? onSelf));
  }

  /** The first item of each value or key. */
  distinct(key?: KeyOf<Item, unknown>): Bag<Item> {
    return new Bag(foldInTree(this.expr, "distinct", key));
  }

  /** An `[item, count]` pair for each distinct item, in order of first appearance. */
  frequencies(): Bag<[Item, number]> {
    return new Bag(foldInTree(this.expr, "frequencies"));
  }

  /** The `count` largest items, largest first. */
  topk(count: number, key?: KeyOf<Item, unknown> | { readonly key?: KeyOf<Item, unknown> }): Bag<Item> {
    const by = typeof key === "object" ? key.key : key;
    return new Bag(foldInTree(this.expr, "topk", checkCount("topk's count", count), by));
  }

  /** A `[key, items]` pair for each key, in no set order. This moves every item, so prefer `foldby` with `combine`. */
  groupby<Key>(key: KeyOf<Item, Key>, options: { readonly npartitions?: number } = {}): Bag<[Key, Item[]]> {
    return new Bag(groupBy(this.expr, key, checkCount("npartitions", options.npartitions ?? this.npartitions, 1)));
  }

  /** As `Array.reduce`. The partitions are folded in sequence, or side by side if there is a `combine`. */
  fold<Total = Item>(binop: (total: Total, item: Item) => Total, options: FoldOptions<Total> = {}): Delayed<Total> {
    const [initial, { combine }] = [initialOf(options), options];
    const fold = combine ? foldInTree : foldInTurn;
    return new Delayed(resultOf(fold(this.expr, "fold", binop, initial, combine), initial));
  }

  /** A `[key, total]` pair for each key: `fold` within groups. */
  foldby<Key, Total = Item>(
    key: KeyOf<Item, Key>,
    binop: (total: Total, item: Item) => Total,
    options: FoldOptions<Total> = {},
  ): Bag<[Key, Total]> {
    const [initial, { combine }] = [initialOf(options), options];
    if (!combine && initial.length > 0) return new Bag(groupBy(this.expr, key, this.npartitions, binop, initial));
    const fold = combine ? foldInTree : foldInTurn;
    return new Bag(fold(this.expr, "foldby", key, binop, initial, combine));
  }

  count(): Delayed<number> {
    return this.#reduced("count", [0]);
  }

  sum(): Delayed<Item extends bigint ? bigint : number> {
    return this.#reduced("sum", [0]);
  }

  mean(): Delayed<number> {
    return this.#reduced("mean", [NaN]);
  }

  min(): Delayed<Item> {
    return this.#reduced("min", []);
  }

  max(): Delayed<Item> {
    return this.#reduced("max", []);
  }

  /** Reads on until it has `count` items. */
  take(count: number, options?: ComputeOptions): Promise<Item[]> {
    return new Bag<Item>(take(this.expr, checkCount("take's count", count))).compute(options);
  }

  /** The items of each partition. */
  toDelayed(): Delayed<Item[]>[] {
    return Array.from({ length: this.npartitions }, (_, index) => new Delayed(partitionAsList(this.expr, index)));
  }

  /** A frame of the items, which must be records. Its columns are unknown until it is computed, unless `schema` gives them. */
  toDataFrame(options: SchemaOptions = {}): DataFrame {
    return new DataFrame(new FromValues([this.expr], { kind: "bag", returned: new ReturnedSchema(options.schema) }));
  }

  /** Writes each item, a string, as a line: to a folder with a file for each partition, or to one `.txt` file. */
  async toTextFiles(path: string, options: WriteTextOptions & ComputeOptions = {}): Promise<void> {
    const { scheduler, numWorkers, signal, ...own } = options;
    await perform(writeText(this.expr, path, own), { scheduler, numWorkers, signal });
  }

  #reduced<Result>(name: FoldName, ifEmpty: Initial): Delayed<Result> {
    return new Delayed(resultOf(foldInTree(this.expr, name), ifEmpty));
  }

  /** @internal */
  assembly(): Step {
    return { operation: TO_LIST, params: undefined };
  }

  /** @internal */
  withBlocks(blocks: Layer): Bag<Item> {
    return new Bag(bagOfBlocks(blocks));
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return false;
  }

  /** @internal */
  [VIEW](): View {
    return {
      kind: "summary",
      title: "Bag",
      facts: [
        ["name", this.expr.name],
        ["partitions", formatCount(this.npartitions)],
      ],
    };
  }
}

function initialOf<Total>({ initial }: FoldOptions<Total>): Initial {
  return initial === undefined ? [] : [initial];
}
