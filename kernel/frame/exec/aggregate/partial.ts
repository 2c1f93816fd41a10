// The first step of a group-by. Each task aggregates its rows while that pays, and scatters what its table cannot hold.
import { andThen, type Eventually, withResource } from "../../../base/eventually.ts";
import { KIB, MIB } from "../../../base/sizes.ts";
import { hashRows } from "../../../compute/hash/hash.ts";
import { Groups, type GroupSpec, type Part, stateWidth } from "../../../compute/reduce/groups.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { batchBytes } from "../../../compute/select/batch-buffer.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Buckets, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { Bound } from "../../expr/bound.ts";
import { BatchJoiner } from "../long-batches.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { type Route, scatter, scatterBatch, SCATTERED_BATCH } from "../shuffle/scatter.ts";

const LARGEST_TABLE = 64 * MIB;
const TABLE_BYTES_A_COLUMN = 64 * KIB;

/** A batch is scattered into about so many arrays at most, in a number of buckets between these. */
const MOST_ARRAYS = 8192;
const [FEWEST_BUCKETS, MOST_BUCKETS] = [8, 128];

/** If nearly all of so many rows begin a group, the groups will not fit in a table. */
const TRIAL_ROWS = 131_072;
const HOPELESS_SHARE = 0.85;

/** A group that is made and scattered costs about as much as this many rows that are only scattered. */
const ROWS_THAT_PAY = 5;

type Put = (bucket: number, part: Part) => void;

export interface TableLimits {
  /** The most memory for a table. */
  readonly mostBytes: number;
  /**
   * What leaves a full table goes into this many buckets, by the hash of its keys. The bucket after those has the states of
   * a task whose table never filled, whatever their keys.
   */
  readonly buckets: number;
}

/** Each column of each piece has a fixed cost, so wide states get larger tables and are cut into fewer pieces. */
export function tableLimits(spec: GroupSpec, memoryLimit: number): TableLimits {
  const width = Math.max(stateWidth(spec), 1);
  return {
    mostBytes: Math.max(tableBytes(memoryLimit), Math.min(LARGEST_TABLE, width * TABLE_BYTES_A_COLUMN)),
    buckets: Math.max(FEWEST_BUCKETS, Math.min(MOST_BUCKETS, 2 ** Math.floor(Math.log2(MOST_ARRAYS / width)))),
  };
}

export function tableBytes(memoryLimit: number): number {
  return Math.min(LARGEST_TABLE, memoryLimit / 16);
}

interface PartialParams extends TableLimits {
  readonly spec: GroupSpec;
  readonly feed: number;
  readonly rows: readonly Bound[];
}

export const PARTIAL_AGGREGATE = defineOperation<PartialParams>("frame.partial-aggregate", ({ params, inputs }) => {
  const rows = mapBatches(inputs[0], params.rows, (batch, evaluator) => ({
    length: batch.length,
    columns: evaluator.evaluate(batch),
  }));
  return new Buckets<Part>(params.buckets + 1, (put) =>
    withResource(new PartialAggregator(params, put), (aggregator) => aggregator.run(rows)),
  );
});

/** Scatters parts into `buckets`, by the last digit of their keys' place among `size`. */
export const PARTITION_GROUPS = defineOperation<KeyPartitioning>("frame.partition-groups", ({ params, inputs }) => {
  return new Buckets<Part>(params.buckets, (put) => eachLongPart(inputs, (part) => scatterPart(part, params, put)));
});

/** @param inputs Stored streams, which drain at once. */
export function eachPart(inputs: readonly unknown[], visit: (part: Part) => void): void {
  for (const input of inputs as Stream<Part>[]) {
    void input.drain((part) => {
      visit(part);
      return true;
    });
  }
}

/** Joins each run of parts of one kind, or scattering them again would leave pieces of a few rows. */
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
  return new BatchJoiner(types, SCATTERED_BATCH, (batch) => {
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
  scatterBatch(part.batch, { divisor: 1, buckets: partitioning.buckets }, byKeys(partitioning), (bucket, batch) =>
    put(bucket, { ...part, batch }),
  );
}

class PartialAggregator implements Disposable {
  readonly #partitioning: KeyPartitioning;
  /** Absent once aggregating has proved not to pay. */
  #groups: Groups | undefined;
  #rowsAdded = 0;
  #hasOverflowed = false;

  constructor(
    private readonly params: PartialParams,
    private readonly put: Put,
  ) {
    this.#partitioning = { keyCount: params.spec.keys.length, size: params.buckets, buckets: params.buckets };
    this.#groups = new Groups(params.spec, false);
  }

  run(rows: Partition): Eventually<void> {
    const { feed } = this.params;
    const passed = new Stream<Batch>((sink) =>
      rows.drain((batch) => {
        const taken = this.#take(batch);
        return taken === batch.length || sink(sliceRows(batch, taken, batch.length));
      }),
    );
    const finish = (): void => this.#groups && this.#giveStates(this.#groups);
    // Without keys, every row is aggregated.
    if (this.#partitioning.keyCount === 0)
      return andThen(
        passed.drain(() => true),
        finish,
      );
    const types = this.params.rows.map(({ type }) => type);
    const scattered = scatter(passed, types, { divisor: 1, buckets: this.params.buckets }, byKeys(this.#partitioning));
    const filled = scattered.fill((bucket, batch) => this.put(bucket, { feed, isState: false, batch }));
    return andThen(filled, finish);
  }

  /** Aggregates rows for as long as that pays, and returns their number. A table takes at most its own size at once. */
  #take(batch: Batch): number {
    const { spec, mostBytes } = this.params;
    const rowBytes = batchBytes(batch) / batch.length + 8 * stateWidth(spec);
    const step = spec.keys.length > 0 ? 8 * Math.ceil(mostBytes / rowBytes / 8) : batch.length;
    let taken = 0;
    while (this.#groups && taken < batch.length) {
      this.#add(this.#groups, sliceRows(batch, taken, (taken = Math.min(taken + step, batch.length))));
    }
    return taken;
  }

  #add(groups: Groups, batch: Batch): void {
    const { spec, feed, mostBytes } = this.params;
    groups.add({ feed, isState: false, batch });
    this.#rowsAdded += batch.length;
    const isHopeless = this.#rowsAdded >= TRIAL_ROWS && groups.count > HOPELESS_SHARE * this.#rowsAdded;
    if (groups.byteLength < mostBytes && !isHopeless) return;
    this.#hasOverflowed = spec.keys.length > 0;
    this.#giveStates(groups);
    const pays = !this.#hasOverflowed || ROWS_THAT_PAY * groups.count < this.#rowsAdded;
    groups[Symbol.dispose]();
    this.#groups = pays ? new Groups(spec, false) : undefined;
    this.#rowsAdded = 0;
  }

  #giveStates(groups: Groups): void {
    const { spec, feed } = this.params;
    const { length, columns: keys } = groups.keys;
    withScratch((allocate) => {
      const states = spec.feeds[feed].flatMap(({ accumulator }) => groups.finish(accumulator, allocate));
      const part = { feed, isState: true, batch: { length, columns: [...keys, ...states] } };
      if (this.#hasOverflowed) scatterPart(part, this.#partitioning, this.put);
      else if (length > 0) this.put(this.params.buckets, part);
    });
  }

  [Symbol.dispose](): void {
    this.#groups?.[Symbol.dispose]();
  }
}
