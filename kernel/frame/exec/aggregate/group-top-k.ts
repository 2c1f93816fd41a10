// Keeps, in their order, the rows of a partition that may be among the first few of their group.
import { andThen, withResource } from "../../../base/eventually.ts";
import { checkStop } from "../../../base/stop.ts";
import { castColumn, wideType } from "../../../compute/elementwise/cast.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { GroupStates } from "../../../compute/reduce/group-states.ts";
import type { ReduceKernels } from "../../../compute/reduce/kernels.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { validityInput } from "../../../compute/runtime/column-inputs.ts";
import { SPAN } from "../../../compute/runtime/tiles.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { ORDER_KINDS, type SortKernels } from "../../../compute/sort/kernels.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { emitRows, emitWhere } from "../emit.ts";
import { type Partition, pickColumns } from "../partition.ts";

interface Rank {
  readonly position: number;
  readonly ascending: boolean;
}

interface ContestParams {
  readonly types: readonly DataType[];
  readonly keys: readonly number[];
  readonly count: number;
  /** The column that ranks rows. Without one, the earlier row wins. */
  readonly rank: Rank | undefined;
  /** The most memory to hold. */
  readonly room: number;
}

/** Each group has a slot for each place, kept in order, which only pays for a few. */
const MOST_PLACES = 32;

export const CONTEND = defineOperation<ContestParams>("frame.contend", ({ params, inputs }) => {
  const { rank, count, room } = params;
  const rows = inputs[0] as Partition;
  if (count === 0) return Stream.of([]);
  if (rank && count > MOST_PLACES) return rows;
  const begin = (): Contest => (rank ? new ByRank(params, rank) : new ByArrival(params));
  return new Stream<Batch>((sink) => {
    let contest = begin();
    return withResource({ [Symbol.dispose]: () => contest[Symbol.dispose]() }, () => {
      let [wantsMore, pays, entered] = [true, true, 0];
      const drained = rows.drain((batch) => {
        checkStop();
        if (!pays) return (wantsMore = sink(batch));
        wantsMore = batch.length === 0 || contest.enter(batch, sink);
        entered += batch.length;
        if (!wantsMore || contest.byteLength < room) return wantsMore;
        wantsMore = contest.finish(sink);
        [pays, entered] = [contest.places < entered, 0];
        contest[Symbol.dispose]();
        contest = begin();
        return wantsMore;
      });
      return andThen(drained, () => void (wantsMore && contest.finish(sink)));
    });
  });
});

/** `enter` and `finish` say whether the sink wants more. */
abstract class Contest implements Disposable {
  protected readonly arena = new Arena<SortKernels & ReduceKernels>();
  protected readonly groupTable: GroupTable;

  constructor(protected readonly params: ContestParams) {
    this.groupTable = new GroupTable(
      this.arena,
      params.keys.map((at) => params.types[at]),
    );
  }

  get byteLength(): number {
    return this.groupTable.byteLength;
  }

  /** Once there are more of these than rows, a contest drops too few to pay. */
  get places(): number {
    return this.groupTable.count * this.params.count;
  }

  abstract enter(batch: Batch, sink: Sink<Batch>): boolean;

  abstract finish(sink: Sink<Batch>): boolean;

  [Symbol.dispose](): void {
    this.arena[Symbol.dispose]();
  }
}

/** A row that has a place keeps it, so it is handed on at once. */
class ByArrival extends Contest {
  readonly #seen: number[] = [];

  enter(batch: Batch, sink: Sink<Batch>): boolean {
    const [seen, { keys, count }] = [this.#seen, this.params];
    const ids = this.groupTable.idsOf(pickColumns(batch, keys));
    while (seen.length < this.groupTable.count) seen.push(0);
    return emitWhere(batch, (row) => seen[ids[row]]++ < count, sink);
  }

  finish(): boolean {
    return true;
  }
}

class ByRank extends Contest {
  /** Every row that had a place at some time. */
  readonly #entrants = new BatchBuffer(this.params.types);
  /** The places of each group, as assembly/columns/contest.ts describes them. */
  readonly #records = new GroupStates(this.arena);
  readonly #scratch = this.arena.child();
  readonly #admitted = this.arena.alloc(4 * SPAN + 4);

  constructor(
    params: ContestParams,
    private readonly rank: Rank,
  ) {
    super(params);
    for (let word = 0; word < 2 * params.count; word++) this.#records.declare("int64", -1n);
  }

  override get byteLength(): number {
    const entrants = 2 * this.#entrants.byteLength + 4 * this.#entrants.length;
    return super.byteLength + entrants + 3 * this.groupTable.count * this.#records.stride;
  }

  enter(batch: Batch): boolean {
    const { arena, groupTable, params, rank } = this;
    const kind = wideType(params.types[rank.position]);
    const ranks = castColumn(batch.columns[rank.position], { kind });
    groupTable.intern(pickColumns(batch, params.keys).columns, (ids, start, count) => {
      this.#records.reserve(groupTable.count);
      this.#scratch.clear();
      const words = this.#scratch.copyIn(ranks.values.subarray(start, start + count));
      const validity = validityInput(this.#scratch, ranks, start, count);
      arena.exports.rankValues(words, ORDER_KINDS.indexOf(kind), rank.ascending ? 0 : -1, validity, count);
      const [places, entrant, rows] = [this.#records.addressOf(0), this.#entrants.length, this.#admitted];
      const admitted = arena.exports.admit(ids, words, validity, count, places, params.count, entrant, start, rows);
      this.#entrants.append(batch, arena.view("int32", rows, admitted) as Int32Array);
    });
    return true;
  }

  finish(sink: Sink<Batch>): boolean {
    const { arena } = this;
    const entrants = this.#entrants.finish();
    const rows = arena.alloc(4 * entrants.length);
    const kept = arena.exports.listHolders(this.#records.addressOf(0), this.places, entrants.length, rows);
    return emitRows(entrants, arena.view("int32", rows, kept) as Int32Array, sink);
  }

  override [Symbol.dispose](): void {
    this.#entrants[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}
