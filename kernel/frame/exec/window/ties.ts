import { getBit } from "../../../compute/select/bits.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { sliceColumn, sliceRows } from "../../../compute/select/slice.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { joinLabels } from "../../plan/index/labels.ts";
import { pickColumns } from "../partition.ts";

export interface RankedColumns {
  /** Of the columns that are passed on, then of the values, then of the keys. */
  readonly types: readonly DataType[];
  readonly values: number;
  readonly keys: readonly number[];
}

/** A sorted partition's runs of equal keys and values. */
export interface Ties {
  readonly lengths: Int32Array;
  readonly groups: Int32Array;
  /** How many ranks each group takes up. */
  readonly totals: Float64Array;
  /** The keys of the first and the last row, if there are any rows. */
  readonly ends: Batch;
}

/** Flags the rows at which any of the columns changes. The first is compared with the row before the batch, if any. */
function changesIn({ length, columns }: Batch, picked: readonly number[], before: Batch | undefined): Uint8Array {
  const [flags, atBorder] = [new Uint8Array(length), Uint8Array.of(0, before ? 0 : 1)];
  for (const at of picked) {
    markChanges(columns[at], flags);
    if (before) markChanges(joinLabels([before.columns[at], sliceColumn(columns[at], 0, 1)]), atBorder);
  }
  return flags.fill(atBorder[1], 0, 1);
}

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const grown = new Int32Array(2 * length);
  grown.set(array);
  return grown;
}

/** Finds the ties of one batch after another. */
export class TieFinder {
  #lengths: Int32Array = new Int32Array(0);
  #groups: Int32Array = new Int32Array(0);
  #count = 0;
  readonly #totals: number[] = [];
  /** The first row and the last so far. */
  #ends: Batch[] = [];

  /** @param isDense Whether a tie takes up one rank, and not one for each row. */
  constructor(
    private readonly columns: RankedColumns,
    private readonly isDense: boolean,
  ) {}

  add(batch: Batch): void {
    const { keys, values } = this.columns;
    const [isNewGroup, isNewValue] = [keys, [values]].map((picked) => changesIn(batch, picked, this.#ends[1]));
    const lengths = (this.#lengths = withRoom(this.#lengths, this.#count + batch.length));
    const groups = (this.#groups = withRoom(this.#groups, this.#count + batch.length));
    const [totals, { validity }, isDense] = [this.#totals, batch.columns[values], this.isDense];
    let tie = this.#count - 1;
    for (let row = 0; row < batch.length; row++) {
      if (isNewGroup[row]) totals.push(0);
      const isNewTie = isNewGroup[row] | isNewValue[row];
      tie += isNewTie;
      groups[tie] = totals.length - 1;
      lengths[tie]++;
      if (!validity || getBit(validity, row)) totals[totals.length - 1] += isDense ? isNewTie : 1;
    }
    this.#count = tie + 1;
    const copyRow = (row: number): Batch => concatBatches([sliceRows(batch, row, row + 1)]);
    this.#ends = [this.#ends[0] ?? copyRow(0), copyRow(batch.length - 1)];
  }

  finish(): Ties {
    const { keys, types } = this.columns;
    return {
      lengths: this.#lengths.subarray(0, this.#count),
      groups: this.#groups.subarray(0, this.#count),
      totals: new Float64Array(this.#totals),
      ends: concatBatches(
        this.#ends.map((end) => pickColumns(end, keys)),
        keys.map((at) => types[at]),
      ),
    };
  }
}
