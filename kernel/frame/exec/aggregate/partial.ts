// The first step of a group-by. Each task folds its rows while that pays, and deals out what its table cannot hold.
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
export const UNDEALT = HASHED_BUCKETS;

/** If nearly all of so many rows begin a group, the groups will not fit in a table. */
const TRIAL_ROWS = 131_072;
const HOPELESS_SHARE = 0.85;

/** A group that is made and dealt out costs about as much as this many rows that are only dealt. */
const ROWS_THAT_PAY = 5;

type Put = (bucket: number, part: Part) => void;

interface FoldParams {
  readonly spec: GroupSpec;
  readonly feed: number;
  readonly rows: readonly Bound[];
  /** The most memory for the table. */
  readonly room: number;
}

export const FOLD = defineOperation<FoldParams>("frame.fold", ({ params, inputs }) => {
  const rows = mapBatches(inputs[0], params.rows, (batch, evaluator) => ({
    length: batch.length,
    columns: evaluator.evaluate(batch),
  }));
  return new Buckets<Part>(UNDEALT + 1, (put) => withResource(new Folder(params, put), (folder) => folder.fold(rows)));
});

/** Deals parts into `buckets`, by the last digit of their keys' place among `size`. */
export const DEAL_PARTS = defineOperation<KeyDealing>("frame.deal-groups", ({ params, inputs }) => {
  return new Buckets<Part>(params.buckets, (put) => eachLongPart(inputs, (part) => dealPart(part, params, put)));
});

export function tableRoom(memoryLimit: number): number {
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
    if (part.feed !== run?.first.feed || part.isFolded !== run.first.isFolded) endRun();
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

interface KeyDealing {
  readonly keyCount: number;
  readonly size: number;
  readonly buckets: number;
}

function byKeys({ keyCount, size }: KeyDealing): Route {
  return ({ length, columns }, allocate) => hashRows({ length, columns: columns.slice(0, keyCount) }, size, allocate);
}

function dealPart(part: Part, dealing: KeyDealing, put: Put): void {
  dealBatch(part.batch, { divisor: 1, buckets: dealing.buckets }, byKeys(dealing), (bucket, batch) =>
    put(bucket, { ...part, batch }),
  );
}

class Folder implements Disposable {
  readonly #dealing: KeyDealing;
  /** Absent once folding has proved not to pay. */
  #groups: Groups | undefined;
  #rowsFolded = 0;
  #hasDealt = false;

  constructor(
    private readonly params: FoldParams,
    private readonly put: Put,
  ) {
    this.#dealing = { keyCount: params.spec.keys.length, size: HASHED_BUCKETS, buckets: HASHED_BUCKETS };
    this.#groups = new Groups(params.spec, false);
  }

  fold(rows: Partition): Eventually<void> {
    const { feed } = this.params;
    const unfolded = new Stream<Batch>((sink) => rows.drain((batch) => this.#takes(batch) || sink(batch)));
    const finish = (): void => this.#groups && this.#giveStates(this.#groups);
    // Without keys, every row is folded.
    if (this.#dealing.keyCount === 0)
      return andThen(
        unfolded.drain(() => true),
        finish,
      );
    const types = this.params.rows.map(({ type }) => type);
    const dealt = deal(unfolded, types, { divisor: 1, buckets: HASHED_BUCKETS }, byKeys(this.#dealing));
    const filled = dealt.fill((bucket, batch) => this.put(bucket, { feed, isFolded: false, batch }));
    return andThen(filled, finish);
  }

  #takes(batch: Batch): boolean {
    const groups = this.#groups;
    if (!groups) return false;
    const { spec, feed, room } = this.params;
    groups.add({ feed, isFolded: false, batch });
    this.#rowsFolded += batch.length;
    const isHopeless = this.#rowsFolded >= TRIAL_ROWS && groups.count > HOPELESS_SHARE * this.#rowsFolded;
    if (groups.byteLength < room && !isHopeless) return true;
    this.#hasDealt = spec.keys.length > 0;
    this.#giveStates(groups);
    const pays = !this.#hasDealt || ROWS_THAT_PAY * groups.count < this.#rowsFolded;
    groups[Symbol.dispose]();
    this.#groups = pays ? new Groups(spec, false) : undefined;
    this.#rowsFolded = 0;
    return true;
  }

  #giveStates(groups: Groups): void {
    const { spec, feed } = this.params;
    const { length, columns: keys } = groups.keys;
    withScratch((allocate) => {
      const states = spec.feeds[feed].flatMap(({ fold }) => groups.finish(fold, allocate));
      const part = { feed, isFolded: true, batch: { length, columns: [...keys, ...states] } };
      if (this.#hasDealt) dealPart(part, this.#dealing, this.put);
      else if (length > 0) this.put(UNDEALT, part);
    });
  }

  [Symbol.dispose](): void {
    this.#groups?.[Symbol.dispose]();
  }
}
