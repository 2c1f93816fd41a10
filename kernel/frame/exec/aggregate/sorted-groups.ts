// Rows that are sorted by their keys, so that each group is one run.
import { packBits, setPositions } from "../../../compute/select/bits.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import type { Batch } from "../../../values/column.ts";
import { pickColumns } from "../partition.ts";

export class Runs {
  /** The keys of the last row so far. */
  #last: Batch | undefined;

  /** @param keys Positions among the columns. */
  constructor(private readonly keys: readonly number[]) {}

  /** The rows of the next batch at which a group begins. The batch is not empty. */
  startsIn(batch: Batch): Int32Array {
    const keys = pickColumns(batch, this.keys);
    const isNew = changesIn(keys);
    isNew[0] = this.#last ? changesIn(concatBatches([this.#last, takeRows(keys, Int32Array.of(0))]))[1] : 1;
    this.#last = concatBatches([takeRows(keys, Int32Array.of(batch.length - 1))]);
    return setPositions(packBits(isNew), batch.length);
  }
}

function changesIn({ length, columns }: Batch): Uint8Array {
  const flags = new Uint8Array(length);
  for (const column of columns) markChanges(column, flags);
  return flags;
}
