// The side of a join that is held in memory. The other, the probe side, streams past it.
import { Arena } from "../../../compute/runtime/arena.ts";
import { inArena, missingRows } from "../../../compute/select/concat.ts";
import { takeRowsOrMissing } from "../../../compute/select/missing.ts";
import { RowSizes } from "../../../compute/select/row-sizes.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { take } from "../../../compute/select/take.ts";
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

export class BuildSide implements Disposable {
  /** The id of each row's key. */
  readonly ids: Int32Array;
  readonly rows: Batch;
  readonly #arena = new Arena();
  /** Gives memory that lasts as long as this does. */
  protected readonly allocate = this.#arena.allocate;
  readonly #table: RowIds | SortedIds;
  /** The columns that the result has, and their sizes. */
  readonly #payload: Batch;
  readonly #sizes: RowSizes;

  /** @param areSorted Whether both sides are likely in order of their keys. */
  constructor(
    rows: Batch,
    keys: readonly number[],
    private readonly outputs: readonly Output[],
    areSorted = false,
  ) {
    this.rows = inArena(this.#arena, rows);
    this.#payload = pickColumns(
      this.rows,
      outputs.flatMap(({ probe, build }) => (probe === undefined ? (build as number) : [])),
    );
    this.#sizes = new RowSizes(this.#payload);
    const own = pickColumns(this.rows, keys);
    const table = (areSorted && SortedIds.ifSorted(own, this.allocate)) || new RowIds(rows.length);
    this.ids = table instanceof SortedIds ? table.ids : table.of(own, this.allocate);
    if (table instanceof RowIds) table.seal();
    this.#table = table;
  }

  get keyCount(): number {
    return this.#table.count;
  }

  /** The id of each row's key, or -1 if this side lacks it. A missing key matches nothing. */
  find(batch: Batch, keys: readonly number[], allocate: Allocate): Int32Array {
    const picked = pickColumns(batch, keys);
    const ids = this.#table.of(picked, allocate);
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
    return inBatches(sides, (start, end, allocate) => {
      const whole = probeRows ? probe : sliceRows(probe, start, end, allocate);
      const partners = takeRowsOrMissing(this.#payload, buildRows.subarray(start, end), allocate).columns;
      let next = 0;
      const columnOf = ({ type, probe: position }: Output): Column => {
        if (position === undefined) return partners[next++];
        const column = whole.columns[position];
        return toShared(probeRows ? take(column, probeRows.subarray(start, end), allocate) : column, type);
      };
      return sink({ length: end - start, columns: this.outputs.map(columnOf) });
    });
  }

  [Symbol.dispose](): void {
    this.#table[Symbol.dispose]();
    this.#arena[Symbol.dispose]();
  }
}

/** Rows of one side as rows of the result, with the other side's columns missing. */
export function unpaired({ length, columns }: Batch, side: "probe" | "build", outputs: readonly Output[]): Batch {
  const columnOf = ({ type, [side]: position }: Output): Column =>
    position === undefined ? missingRows([type], length).columns[0] : toShared(columns[position], type);
  return { length, columns: outputs.map(columnOf) };
}
