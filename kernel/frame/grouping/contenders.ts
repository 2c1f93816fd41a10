// Keeps, in their order, the rows of a partition that may be among the first few of their group.
import { andThen, withResource } from "../../base/eventually.ts";
import { checkStop } from "../../base/stop.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type Sink, Stream } from "../../graph/stream.ts";
import { borrowColumnMachine } from "../../simd/columns.ts";
import { allocate, type TypedArray } from "../../simd/numeric-types.ts";
import { getBit } from "../../values/bits.ts";
import { castColumn, wideType } from "../../values/cast.ts";
import type { Batch, Column } from "../../values/column.ts";
import { BatchBuilder } from "../../values/concat.ts";
import type { DataType } from "../../values/types.ts";
import { emitRows } from "../ordering/emit.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { GroupCoder } from "./group-coder.ts";

interface ContestParams {
  readonly types: readonly DataType[];
  readonly keys: readonly number[];
  readonly count: number;
  /** The column that ranks rows. Without one, the earlier row wins. */
  readonly rank: { readonly position: number; readonly ascending: boolean } | undefined;
  /** The most memory to hold. */
  readonly room: number;
}

/** Each group has a slot for each place, kept in order, which only pays for a few. */
const MOST_PLACES = 32;

export const CONTEND = defineOperation<ContestParams>("frame.contend", ({ params, inputs }) => {
  const rows = inputs[0] as Partition;
  if (params.rank && params.count > MOST_PLACES) return rows;
  return new Stream<Batch>((sink) => {
    let contest = new Contest(params);
    return withResource({ [Symbol.dispose]: () => contest[Symbol.dispose]() }, () => {
      let wantsMore = true;
      const drained = rows.drain((batch) => {
        checkStop();
        contest.enter(batch);
        if (contest.byteLength < params.room) return true;
        wantsMore = contest.emit(sink);
        contest[Symbol.dispose]();
        contest = new Contest(params);
        return wantsMore;
      });
      return andThen(drained, () => void (wantsMore && contest.emit(sink)));
    });
  });
});

function grown<T extends TypedArray>(array: T, length: number): T {
  const longer = new (array.constructor as new (length: number) => T)(length);
  longer.set(array as never);
  return longer;
}

class Contest implements Disposable {
  readonly #machine = borrowColumnMachine();
  readonly #coder: GroupCoder;
  /** Every row that had a place at some time. */
  readonly #entrants: BatchBuilder;
  /** Those among them that have no value to be ranked by, and so are never beaten here. */
  readonly #unranked: number[] = [];
  readonly #places: number;
  /** By group: how many of its rows with a value have a place, and how many without. */
  #placed = new Int32Array(0);
  #unrankedCounts = new Int32Array(0);
  /** By group and place, best first: the value, and the entrant. */
  #values: TypedArray;
  #holders = new Int32Array(0);

  constructor(private readonly params: ContestParams) {
    const { types, keys, rank, count } = params;
    this.#coder = new GroupCoder(
      this.#machine,
      keys.map((at) => types[at]),
    );
    this.#entrants = new BatchBuilder(types);
    this.#places = rank ? count : 0;
    this.#values = allocate(rank ? wideType(types[rank.position]) : "float64", 0);
  }

  get byteLength(): number {
    const eachGroup = 64 * this.params.keys.length + 24 * this.#places;
    return 2 * this.#entrants.byteLength + 8 * this.#unranked.length + this.#coder.count * eachGroup;
  }

  enter(batch: Batch): void {
    const { keys, rank, count } = this.params;
    if (batch.length === 0 || count === 0) return;
    const ids = this.#coder.idsOf(pickColumns(batch, keys));
    if (this.#coder.count > this.#placed.length) this.#grow(2 * this.#coder.count);
    const ranks = rank && batch.columns[rank.position];
    const rows = this.#admit(ids, ranks && castColumn(ranks, { kind: wideType(ranks.type) }), rank?.ascending === true);
    this.#entrants.append(batch, rows);
  }

  emit(sink: Sink<Batch>): boolean {
    const isKept = new Uint8Array(this.#entrants.length);
    for (const entrant of this.#unranked) isKept[entrant] = 1;
    this.#placed.forEach((placed, group) => {
      for (let place = 0; place < placed; place++) isKept[this.#holders[group * this.#places + place]] = 1;
    });
    const rows = new Int32Array(isKept.length);
    let kept = 0;
    for (let row = 0; row < isKept.length; row++) if (isKept[row]) rows[kept++] = row;
    return emitRows(this.#entrants.finish(), rows.subarray(0, kept), sink);
  }

  /** Returns the rows that took a place. */
  #admit(ids: Int32Array, ranks: Column | undefined, ascending: boolean): Int32Array {
    const { count } = this.params;
    const [placed, best, holders, first] = [this.#placed, this.#values, this.#holders, this.#entrants.length];
    const { values, validity } = ranks ?? {};
    const rows = new Int32Array(ids.length);
    let admitted = 0;
    for (let row = 0; row < ids.length; row++) {
      const group = ids[row];
      if (!values || (validity && !getBit(validity, row))) {
        if (this.#unrankedCounts[group] === count) continue;
        this.#unrankedCounts[group]++;
        this.#unranked.push(first + admitted);
      } else {
        const value = values[row];
        const start = group * count;
        let slot = start + placed[group];
        for (; slot > start && (ascending ? value < best[slot - 1] : value > best[slot - 1]); slot--) {
          if (slot === start + count) continue;
          best[slot] = best[slot - 1];
          holders[slot] = holders[slot - 1];
        }
        if (slot === start + count) continue;
        best[slot] = value;
        holders[slot] = first + admitted;
        if (placed[group] < count) placed[group]++;
      }
      rows[admitted++] = row;
    }
    return rows.subarray(0, admitted);
  }

  #grow(groups: number): void {
    this.#placed = grown(this.#placed, groups);
    this.#unrankedCounts = grown(this.#unrankedCounts, groups);
    this.#values = grown(this.#values, groups * this.#places);
    this.#holders = grown(this.#holders, groups * this.#places);
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
