// The first step of a group-by. Each task accumulators its rows while that pays, and deals out what its table cannot hold.
import { andThen, type Eventually, withResource } from "../../../base/eventually.ts";
import { MIB } from "../../../base/sizes.ts";
import { hashRows } from "../../../compute/hash/hash.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Buckets, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { Bound } from "../../expr/bound.ts";
import { BatchJoiner } from "../long-batches.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { deal, dealBatch, DEALT_BATCH, type Route } from "../shuffle/scatter.ts";
import { Groups, type GroupSpec, type Part } from "./groups.ts";

/** What leaves a full table goes into this many buckets, by the hash of its keys. */
export const HASHED_BUCKETS = 128;

/** The bucket after those. It has the states of a task whose table never filled, whatever their keys. */
export const UNPARTITIONED = HASHED_BUCKETS;

/** If nearly all of so many rows begin a group, the groups will not fit in a table. */
const TRIAL_ROWS = 131_072;
const HOPELESS_SHARE = 0.85;

/** A group that is made and dealt out costs about as much as this many rows that are only dealt. */
const ROWS_THAT_PAY = 5;

type Put = (bucket: number, part: Part) => void;

interface PartialParams {
  readonly spec: GroupSpec;
  readonly feed: number;
  readonly rows: readonly Bound[];
  /** The most memory for the table. */
  readonly mostBytes: number;
}

export const PARTIAL_AGGREGATE = defineOperation<PartialParams>("frame.partial-aggregate", ({ params, inputs }) => {
  const rows = mapBatches(inputs[0], params.rows, (batch, evaluator) => ({
    length: batch.length,
    columns: evaluator.evaluate(batch),
  }));
  return new Buckets<Part>(UNPARTITIONED + 1, (put) =>
    withResource(new PartialAggregator(params, put), (aggregator) => aggregator.run(rows)),
  );
});

/** Deals parts into `buckets`, by the last digit of their keys' place among `size`. */
export const PARTITION_GROUPS = defineOperation<KeyPartitioning>("frame.partition-groups", ({ params, inputs }) => {
  return new Buckets<Part>(params.buckets, (put) => eachLongPart(inputs, (part) => scatterPart(part, params, put)));
});

export function tableBytes(memoryLimit: number): number {
  return Math.min(64 * MIB, memoryLimit / 16);
}

/** @param inputs Stored streams, which drain at once. */
export function eachPart(inputs: readonly unknown[], visit: (part: Part) => void): void {
  for (const input of inputs as Stream<Part>[]) {
    void input.drain((part) => {
      visit(part);
      return true;
    });
  }
}

/** Joins each run of parts of one kind, or dealing them again would leave pieces of a few rows. */
function eachLongPart(inputs: readonly unknown[], visit: (part: Part) => void): void {
  let run: { readonly first: Part; readonly joiner: BatchJoiner } | undefined;
  const endRun = (): void => {
    using joiner = run?.joiner;
    joiner?.flush();
    run = undefined;
  };
  eachPart(inputs, (part) => {
    if (part.feed !== run?.first.feed || part.isState !== run.first.isState) endRun();
    run ??= { first: part, joiner: joinerLike(part, visit) };
    run.joiner.add(part.batch);
  });
  endRun();
}

function joinerLike(first: Part, visit: (part: Part) => void): BatchJoiner {
  const types = first.batch.columns.map(({ type }) => type);
  return new BatchJoiner(types, DEALT_BATCH, (batch) => {
    visit({ ...first, batch });
    return true;
  });
}

interface KeyPartitioning {
  readonly keyCount: number;
  readonly size: number;
  readonly buckets: number;
}

function byKeys({ keyCount, size }: KeyPartitioning): Route {
  return ({ length, columns }, allocate) => hashRows({ length, columns: columns.slice(0, keyCount) }, size, allocate);
}

function scatterPart(part: Part, partitioning: KeyPartitioning, put: Put): void {
  dealBatch(part.batch, { divisor: 1, buckets: partitioning.buckets }, byKeys(partitioning), (bucket, batch) =>
    put(bucket, { ...part, batch }),
  );
}

class PartialAggregator implements Disposable {
  readonly #partitioning: KeyPartitioning;
  /** Absent once folding has proved not to pay. */
  #groups: Groups | undefined;
  #rowsAdded = 0;
  #hasOverflowed = false;

  constructor(
    private readonly params: PartialParams,
    private readonly put: Put,
  ) {
    this.#partitioning = { keyCount: params.spec.keys.length, size: HASHED_BUCKETS, buckets: HASHED_BUCKETS };
    this.#groups = new Groups(params.spec, false);
  }

  run(rows: Partition): Eventually<void> {
    const { feed } = this.params;
    const passed = new Stream<Batch>((sink) => rows.drain((batch) => this.#takes(batch) || sink(batch)));
    const finish = (): void => this.#groups && this.#giveStates(this.#groups);
    // Without keys, every row is folded.
    if (this.#partitioning.keyCount === 0)
      return andThen(
        passed.drain(() => true),
        finish,
      );
    const types = this.params.rows.map(({ type }) => type);
    const dealt = deal(passed, types, { divisor: 1, buckets: HASHED_BUCKETS }, byKeys(this.#partitioning));
    const filled = dealt.fill((bucket, batch) => this.put(bucket, { feed, isState: false, batch }));
    return andThen(filled, finish);
  }

  #takes(batch: Batch): boolean {
    const groups = this.#groups;
    if (!groups) return false;
    const { spec, feed, mostBytes } = this.params;
    groups.add({ feed, isState: false, batch });
    this.#rowsAdded += batch.length;
    const isHopeless = this.#rowsAdded >= TRIAL_ROWS && groups.count > HOPELESS_SHARE * this.#rowsAdded;
    if (groups.byteLength < mostBytes && !isHopeless) return true;
    this.#hasOverflowed = spec.keys.length > 0;
    this.#giveStates(groups);
    const pays = !this.#hasOverflowed || ROWS_THAT_PAY * groups.count < this.#rowsAdded;
    groups[Symbol.dispose]();
    this.#groups = pays ? new Groups(spec, false) : undefined;
    this.#rowsAdded = 0;
    return true;
  }

  #giveStates(groups: Groups): void {
    const { spec, feed } = this.params;
    const { length, columns: keys } = groups.keys;
    withScratch((allocate) => {
      const states = spec.feeds[feed].flatMap(({ accumulator }) => groups.finish(accumulator, allocate));
      const part = { feed, isState: true, batch: { length, columns: [...keys, ...states] } };
      if (this.#hasOverflowed) scatterPart(part, this.#partitioning, this.put);
      else if (length > 0) this.put(UNPARTITIONED, part);
    });
  }

  [Symbol.dispose](): void {
    this.#groups?.[Symbol.dispose]();
  }
}
