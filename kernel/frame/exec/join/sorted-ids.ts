import { mapThrough, numberRuns } from "../../../compute/select/rows.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import { type AsofRule, SortedKeys } from "../../../compute/sort/sorted-keys.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { storageType } from "../../../values/types.ts";

const EQUAL: AsofRule = { direction: "forward", allowExactMatches: true, tolerance: 0 };

/** Does the work of sealed `RowIds` with no hash table, for one key that ascends. It is quick if those sought do too. */
export class SortedIds implements Disposable {
  /** The id of each row's key. */
  readonly ids: Int32Array;
  readonly count: number;

  private constructor(
    key: Column,
    private readonly sorted: SortedKeys,
    allocate: Allocate,
  ) {
    const isFirst = (allocate("uint8", key.length) as Uint8Array).fill(0);
    markChanges(key, isFirst);
    this.ids = numberRuns(isFirst, allocate);
    this.count = (this.ids.at(-1) ?? -1) + 1;
  }

  /** Gives nothing unless the keys are one column of numbers or times that ascend. */
  static ifSorted({ length, columns }: Batch, allocate: Allocate): SortedIds | undefined {
    const [key] = columns;
    if (columns.length !== 1 || key.validity || !storageType(key.type) || key.type.kind === "bool") return undefined;
    const sorted = new SortedKeys(key, Int32Array.of(0, length));
    if (sorted.ascends) return new SortedIds(key, sorted, allocate);
    return void sorted[Symbol.dispose]();
  }

  /** The id of each row's key, or -1 for a new one. */
  of({ length, columns }: Batch, allocate: Allocate): Int32Array {
    const [found, { ids }] = [(allocate("int32", length) as Int32Array).fill(0), this];
    this.sorted.locate(columns[0], found, EQUAL);
    return this.count < ids.length ? mapThrough(found, ids) : found;
  }

  [Symbol.dispose](): void {
    this.sorted[Symbol.dispose]();
  }
}
