// Rows that are sorted by their keys, so that each group is one run.
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { takeRows } from "../../../compute/select/take.ts";
import type { Batch } from "../../../values/column.ts";
import { pickColumns } from "../partition.ts";

export class Runs {
  /** The keys of the last row so far. */
  #last: Batch | undefined;

  /** @param keys Positions among the columns. */
  constructor(private readonly keys: readonly number[]) {}

  /** The rows of the next batch at which a group begins. The batch is not empty. */
  startsIn(batch: Batch): number[] {
    const keys = pickColumns(batch, this.keys);
    using arena = new Arena();
    const groupTable = new GroupTable(
      arena,
      keys.columns.map(({ type }) => type),
    );
    let current = this.#last ? groupTable.idsOf(this.#last)[0] : -1;
    const starts: number[] = [];
    groupTable.idsOf(keys).forEach((id, row) => {
      if (id !== current) starts.push(row);
      current = id;
    });
    this.#last = concatBatches([takeRows(keys, Int32Array.of(batch.length - 1))]);
    return starts;
  }
}
