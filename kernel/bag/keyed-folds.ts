// Folds by key in bounded memory: a hybrid hash aggregation that keeps the keys in order of first appearance.
//
// A table takes keys until it is full. The values of later keys are partitioned by hash to a spill file, and each partition is
// then folded in the same way. Its totals go back to the file by ranges of their first positions, and each range is sorted.
import { getHeapStatistics } from "node:v8";
import { eventually, type Steps, wait } from "../base/eventually.ts";
import { MIB } from "../base/sizes.ts";
import { type Sink, Stream } from "../graph/stream.ts";
import { taskBytes } from "../memory/budget.ts";
import { forEachItem, type Items, LIST_LENGTH, Pairs } from "./items.ts";
import { hashKey, KeyedPairs, type Pair } from "./keys.ts";
import { type SpilledList, SpilledLists } from "./spilled-lists.ts";

export type Binop = (total: unknown, value: unknown) => unknown;

/** The total of a key that has had no value yet. */
export const NOTHING = Symbol("nothing");

export const keyOfPair = (pair: unknown): unknown => (pair as Pair)[0];
export const valueOfPair = (pair: unknown): unknown => (pair as Pair)[1];

export interface KeyedFold {
  readonly keyOf: (item: unknown) => unknown;
  /** By default, the item itself. */
  readonly valueFor?: (item: unknown) => unknown;
  readonly add: Binop;
  /** Takes the total of a pair that another such fold gave. Without it, those results are added like any items. */
  readonly merge?: Binop;
  /** Whether a total grows with each value. */
  readonly keepsValues?: boolean;
  /** Makes its items of some `[key, total]` pairs. By default, they are its items. */
  readonly listOf?: (pairs: Pair[]) => Items;
}

const PARTITIONS = 64;
const SMALLEST_TABLE = 16 * MIB;
/** What a key takes in a table, beside its own contents and its total's. */
const ENTRY_BYTES = 128;

/** @param results Partitions that such folds gave. They come before `partitions`. */
export function foldByKey(fold: KeyedFold, results: readonly unknown[], partitions: readonly unknown[]): Stream<Items> {
  return new Stream((sink) => eventually(new Aggregation(fold).run(results, partitions, sink)));
}

/** The values that a full table had no room for. */
class Overflow {
  readonly partitions = Array.from({ length: PARTITIONS }, () => ({
    lists: [] as SpilledList[],
    pairs: [] as Pair[],
    positions: [] as number[],
  }));
  #pendingBytes = 0;

  constructor(
    private readonly file: SpilledLists,
    private readonly depth: number,
  ) {}

  add(key: unknown, value: unknown, position: number): void {
    // The seed differs from that of a shuffle before, and of every partitioning above.
    const { pairs, positions } = this.partitions[hashKey(key, this.depth + 1) % PARTITIONS];
    pairs.push([key, value]);
    positions.push(position);
    this.#pendingBytes += ENTRY_BYTES + estimatedBytes(key) + estimatedBytes(value);
    if (this.#pendingBytes > SMALLEST_TABLE / 2) this.flush();
  }

  flush(): void {
    for (const { lists, pairs, positions } of this.partitions) {
      if (pairs.length > 0) lists.push(this.file.write(pairs.splice(0), positions.splice(0)));
    }
    this.#pendingBytes = 0;
  }
}

class Table {
  readonly totals = new KeyedPairs<unknown>();
  /** Of each key's first value. */
  readonly positions: number[] = [];
  /** The heap also holds garbage, which may be several times what lives. */
  #bytesLeft = Math.min(Math.max(taskBytes() / 2, SMALLEST_TABLE), getHeapStatistics().heap_size_limit / 4);
  overflow: Overflow | undefined;

  constructor(
    private readonly fold: KeyedFold,
    private readonly file: SpilledLists,
    private readonly depth: number,
  ) {}

  add(key: unknown, value: unknown, position: number, binop: Binop): void {
    const pair = this.#bytesLeft > 0 ? this.totals.pairOf(key, NOTHING) : this.totals.find(key);
    if (!pair) return (this.overflow ??= new Overflow(this.file, this.depth)).add(key, value, position);
    const isNew = pair[1] === NOTHING;
    pair[1] = binop(pair[1], value);
    if (isNew) {
      this.positions.push(position);
      this.#bytesLeft -= ENTRY_BYTES + estimatedBytes(key) + estimatedBytes(pair[1]);
    } else if (this.fold.keepsValues) this.#bytesLeft -= estimatedBytes(value);
  }
}

class Aggregation {
  readonly #file = new SpilledLists();
  /** The totals of the keys that overflowed, by the range of positions that they first appeared in. */
  readonly #ranges: (SpilledList[] | undefined)[] = [];
  #rangeLength = 0;
  /** The values before this position are totals. */
  #merged = 0;

  constructor(private readonly fold: KeyedFold) {}

  *run(results: readonly unknown[], partitions: readonly unknown[], sink: Sink<Items>): Steps<void> {
    using file = this.#file;
    yield* this.#foldOverflow(yield* this.#foldInputs(results, partitions, sink), 1);
    for (const lists of this.#ranges) {
      if (!lists) continue;
      const placed: [position: number, pair: Pair][] = [];
      yield* wait(file.read(lists, (pair, position) => placed.push([position, pair])));
      const pairs = placed.sort((a, b) => a[0] - b[0]).map(([, pair]) => pair);
      if (!this.#emit(pairs, sink)) return;
    }
  }

  /** The keys of the first table are the first of all, so they are passed on at once. */
  *#foldInputs(
    results: readonly unknown[],
    partitions: readonly unknown[],
    sink: Sink<Items>,
  ): Steps<Overflow | undefined> {
    const { keyOf, valueFor, add, merge } = this.fold;
    const table = new Table(this.fold, this.#file, 0);
    let position = 0;
    const addItem = (item: unknown): void => table.add(keyOf(item), valueFor ? valueFor(item) : item, position++, add);
    const addTotal = (pair: unknown): void => table.add(keyOfPair(pair), valueOfPair(pair), position++, merge as Binop);
    yield* wait(forEachItem(results, merge ? addTotal : addItem));
    this.#merged = merge ? position : 0;
    yield* wait(forEachItem(partitions, addItem));
    table.overflow?.flush();
    this.#rangeLength = table.positions.length;
    return this.#emit(table.totals.pairs, sink) ? table.overflow : undefined;
  }

  *#foldOverflow(overflow: Overflow | undefined, depth: number): Steps<void> {
    for (const { lists } of overflow?.partitions ?? []) {
      if (lists.length > 0) yield* this.#foldOverflow(yield* this.#foldPartition(lists, depth), depth + 1);
    }
  }

  *#foldPartition(lists: readonly SpilledList[], depth: number): Steps<Overflow | undefined> {
    const { add, merge } = this.fold;
    const table = new Table(this.fold, this.#file, depth);
    const binopAt = (position: number): Binop => (position < this.#merged ? (merge as Binop) : add);
    yield* wait(this.#file.read(lists, ([key, value], position) => table.add(key, value, position, binopAt(position))));
    table.overflow?.flush();
    const { positions, totals } = table;
    const rangeAt = (at: number): number => Math.floor(positions[at] / this.#rangeLength);
    for (let start = 0, end = 0; start < positions.length; start = end) {
      while (end < positions.length && rangeAt(end) === rangeAt(start)) end++;
      const list = this.#file.write(totals.pairs.slice(start, end), positions.slice(start, end));
      (this.#ranges[rangeAt(start)] ??= []).push(list);
    }
    return table.overflow;
  }

  #emit(pairs: Pair[], sink: Sink<Items>): boolean {
    const { listOf = (some) => new Pairs(some) } = this.fold;
    for (let start = 0; start < pairs.length; start += LIST_LENGTH) {
      if (!sink(listOf(pairs.slice(start, start + LIST_LENGTH)))) return false;
    }
    return true;
  }
}

/** Roughly what a value takes of the heap. It looks at the first item of a list, and only a few levels deep. */
function estimatedBytes(value: unknown, levels = 3): number {
  if (typeof value === "string") return 24 + value.length;
  if (typeof value !== "object" || value === null || levels === 0) return 16;
  if (ArrayBuffer.isView(value)) return 96 + value.byteLength;
  if (Array.isArray(value)) return 32 + value.length * estimatedBytes(value[0], levels - 1);
  let bytes = 32;
  for (const name in value) bytes += estimatedBytes((value as Record<string, unknown>)[name], levels - 1);
  return bytes;
}
