// The side of a join that is held in memory. The other, the probe side, streams past it.
import { Arena } from "../../../compute/runtime/arena.ts";
import { bitmapBytes, getBit } from "../../../compute/select/bits.ts";
import { inArena, missingRows } from "../../../compute/select/concat.ts";
import { take } from "../../../compute/select/take.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { allocate as allocateFresh } from "../../../values/numeric-types.ts";
import type { DataType } from "../../../values/types.ts";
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

/** Stands for a row that found no partner. */
export const NO_ROW = -1;

export class BuildSide implements Disposable {
  /** Without the blank row. */
  readonly length: number;
  /** The id of each row's key. */
  readonly ids: Int32Array;
  readonly rows: Batch;
  readonly #arena = new Arena();
  readonly #table: RowIds | SortedIds;

  /**
   * @param rows They end in a blank row, which is copied wherever there is no partner.
   * @param areSorted Whether both sides are likely in order of their keys.
   */
  constructor(
    rows: Batch,
    keys: readonly number[],
    private readonly outputs: readonly Output[],
    areSorted = false,
  ) {
    this.rows = inArena(this.#arena, rows);
    this.length = rows.length - 1;
    const columns = keys.map((at) => ({ ...this.rows.columns[at], length: this.length }));
    const own = { length: this.length, columns };
    const table = (areSorted && SortedIds.ifSorted(own)) || new RowIds(this.length);
    this.ids = table instanceof SortedIds ? table.ids : table.of(own, allocateFresh);
    if (table instanceof RowIds) table.seal();
    this.#table = table;
  }

  get keyCount(): number {
    return this.#table.count;
  }

  /** The id of each row's key, or NO_ROW if this side lacks it. A missing key matches nothing. */
  find(batch: Batch, keys: readonly number[], allocate: Allocate): Int32Array {
    const picked = pickColumns(batch, keys);
    const ids = this.#table.of(picked, allocate);
    if (this.length === 0) return ids.fill(NO_ROW);
    for (const { validity } of picked.columns) {
      if (validity) for (let row = 0; row < ids.length; row++) ids[row] |= getBit(validity, row) - 1;
    }
    return ids;
  }

  /**
   * Puts rows of the two sides together.
   * @param probeRows Absent if each row of `probe` is there once, when its columns are passed on as they are.
   * @param buildRows They are overwritten.
   * @param mayLack Whether NO_ROW may be among them.
   */
  pair(
    probe: Batch,
    probeRows: Int32Array | undefined,
    buildRows: Int32Array,
    mayLack: boolean,
    allocate: Allocate,
  ): Batch {
    const { length } = buildRows;
    const isPaired = mayLack ? markPaired(buildRows, this.length, allocate) : undefined;
    const columnOf = (output: Output): Column => {
      if (output.probe !== undefined) {
        const column = probe.columns[output.probe];
        return toShared(probeRows ? take(column, probeRows, allocate) : column, output.type);
      }
      const column = take(this.rows.columns[output.build as number], buildRows, allocate);
      return { ...column, validity: bothValid(column.validity, isPaired, length, allocate) };
    };
    return { length, columns: this.outputs.map(columnOf) };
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

/** Replaces NO_ROW by `blank`, and returns a validity that is clear there, if anywhere. */
function markPaired(rows: Int32Array, blank: number, allocate: Allocate): Uint8Array | undefined {
  const bits = allocate("uint8", bitmapBytes(rows.length)) as Uint8Array;
  let anyLacking = 0;
  for (let start = 0; start < rows.length; start += 8) {
    const end = Math.min(start + 8, rows.length);
    let lacking = 0;
    for (let at = start; at < end; at++) {
      const sign = rows[at] >> 31;
      rows[at] += (blank + 1) & sign;
      lacking |= (sign & 1) << (at - start);
    }
    bits[start >>> 3] = ~lacking;
    anyLacking |= lacking;
  }
  return anyLacking === 0 ? undefined : bits;
}
