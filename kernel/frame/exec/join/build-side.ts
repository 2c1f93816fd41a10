// The side of a join that is held in memory. The other, the probe side, streams past it.
import { findKeys, type IndexedKeys, indexKeys } from "../../../compute/hash/join-index.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { inArena, localArray, missingRows } from "../../../compute/select/concat.ts";
import { suitsDictionary } from "../../../compute/select/dictionaries.ts";
import { takeLater } from "../../../compute/select/late.ts";
import { takeRowsOrMissing } from "../../../compute/select/missing.ts";
import { RowSizes } from "../../../compute/select/row-sizes.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { rowRange } from "../../../compute/select/take.ts";
import { fillMissing } from "../../../compute/select/validity.ts";
import type { Sink } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { inBatches } from "../emit.ts";
import { pickColumns } from "../partition.ts";
import { RowIds } from "../shuffle/row-ids.ts";
import { toShared } from "./key-types.ts";
import { SortedIds } from "./sorted-ids.ts";

/** Where a column of the result comes from. The key of an outer join comes from whichever side has the row. */
export interface Output {
  readonly type: DataType;
  readonly probe?: number;
  readonly build?: number;
}

/** Plain data, which may lie in another thread's memory. */
export interface BuildRows {
  readonly rows: Batch;
  /** If the keys have been indexed already. */
  readonly indexed?: IndexedKeys;
}

/** The id of each build row's key, and a way to find those of other rows. */
interface KeyIds extends Pick<IndexedKeys, "ids" | "count"> {
  of(keys: Batch, allocate: Allocate): Int32Array;
}

/** A dictionary goes wherever its codes do, so it should not have many more entries than a batch has rows. */
const MOST_ENTRIES_A_ROW = 4;

export class BuildSide implements Disposable {
  readonly rows: Batch;
  readonly keys: KeyIds;
  /** Lasts as long as this does. */
  protected readonly arena = new Arena();
  protected readonly allocate = this.arena.allocate;
  #table: Disposable | undefined;
  /** The columns that the result has, the same with their text as dictionaries, and their sizes. */
  readonly #payload: Batch;
  readonly #encoded: Batch;
  readonly #sizes: RowSizes;

  /** @param areSorted Whether both sides are likely in order of their keys. */
  constructor(
    { rows, indexed }: BuildRows,
    keys: readonly number[],
    private readonly outputs: readonly Output[],
    areSorted = false,
  ) {
    this.rows = rows;
    const read = outputs.flatMap(({ probe, build }) => (probe === undefined ? (build as number) : []));
    this.#payload = inArena(this.arena, pickColumns(rows, read), true);
    this.#encoded = { ...rows, columns: this.#payload.columns.map((column) => asDictionary(column, this.allocate)) };
    this.#sizes = new RowSizes(this.#payload);
    this.keys = indexed ? this.#idsIn(indexed) : this.#number(pickColumns(rows, keys), areSorted);
  }

  #idsIn({ index, ids, count }: IndexedKeys): KeyIds {
    const [directory, entries] = [index.directory, index.entries].map((part) => part && localArray(this.arena, part));
    const local = { ...index, directory: directory as Int32Array, entries };
    return { ids, count, of: (keys, allocate) => findKeys(local, keys, allocate) };
  }

  #number(keys: Batch, areSorted: boolean): KeyIds {
    const sorted = areSorted && SortedIds.ifSorted(keys, this.allocate);
    if (sorted) return (this.#table = sorted);
    const indexed = indexKeys(keys, this.allocate);
    if (indexed) return this.#idsIn(indexed);
    const table = (this.#table = new RowIds(keys.length));
    const ids = table.of(keys, this.allocate);
    table.seal();
    return { ids, count: table.count, of: (sought, allocate) => table.of(sought, allocate) };
  }

  /** The id of each row's key, or -1 if this side lacks it. A missing key matches nothing. */
  find(batch: Batch, keys: readonly number[], allocate: Allocate): Int32Array {
    const picked = pickColumns(batch, keys);
    const ids = this.keys.of(picked, allocate);
    if (this.rows.length === 0) return ids.fill(-1);
    for (const { validity } of picked.columns) fillMissing(ids, validity, -1);
    return ids;
  }

  /**
   * Puts rows of the two sides together, in batches of bounded bytes.
   * @param probeRows Absent if each row of `probe` is there once, when its columns are passed on as they are.
   * @param buildRows With -1 for no partner. They are overwritten.
   * @param probeSizes Needed if a probe row may be repeated.
   */
  emitPairs(
    probe: Batch,
    probeRows: Int32Array | undefined,
    buildRows: Int32Array,
    sink: Sink<Batch>,
    probeSizes?: RowSizes,
  ): boolean {
    const sides: [RowSizes, Int32Array][] = [[this.#sizes, buildRows]];
    if (probeSizes && probeRows) sides.push([probeSizes, probeRows]);
    const payload = this.rows.length <= MOST_ENTRIES_A_ROW * buildRows.length ? this.#encoded : this.#payload;
    return inBatches(sides, (start, end, allocate) => {
      const own = probeRows
        ? takeLater(probe, probeRows.subarray(start, end), allocate)
        : sliceRows(probe, start, end, allocate);
      const partners = takeRowsOrMissing(payload, buildRows.subarray(start, end), allocate, takeLater).columns;
      let next = 0;
      const columnOf = ({ type, probe: position }: Output): Column =>
        position === undefined ? partners[next++] : toShared(own.columns[position], type);
      return sink({ length: end - start, columns: this.outputs.map(columnOf) });
    });
  }

  [Symbol.dispose](): void {
    this.#table?.[Symbol.dispose]();
    this.arena[Symbol.dispose]();
  }
}

function asDictionary(column: Column, allocate: Allocate): Column {
  const { type, length, validity, values, offsets } = column;
  if (type.kind !== "string" || column.dictionary || !suitsDictionary(column)) return column;
  const dictionary = { type, length, values, offsets };
  return { type, length, validity, values: rowRange(0, length, allocate), dictionary };
}

/** Rows of one side as rows of the result, with the other side's columns missing. */
export function unpaired({ length, columns }: Batch, side: "probe" | "build", outputs: readonly Output[]): Batch {
  const columnOf = ({ type, [side]: position }: Output): Column =>
    position === undefined ? missingRows([type], length).columns[0] : toShared(columns[position], type);
  return { length, columns: outputs.map(columnOf) };
}
