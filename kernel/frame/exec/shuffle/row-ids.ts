import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";

/** Numbers the distinct keys of batches from 0, in order of first appearance. With no key column, every row has id 0. */
export class RowIds implements Disposable {
  readonly #arena: Arena = new Arena();
  #groupTable: GroupTable | undefined;

  /** @param expected About how many distinct keys there will be, if that is known. */
  constructor(private readonly expected = 0) {}

  get count(): number {
    return this.#groupTable?.count ?? 1;
  }

  of(keys: Batch, allocate: Allocate): Int32Array {
    if (keys.columns.length === 0) return (allocate("int32", keys.length) as Int32Array).fill(0);
    return this.#tableFor(keys).idsOf(keys, allocate);
  }

  /** The rows at which a key appears for the first time. There is at least one key column. */
  firstRows(keys: Batch, allocate: Allocate): Int32Array {
    return this.#tableFor(keys).number(keys, allocate).firstRows;
  }

  #tableFor({ columns }: Batch): GroupTable {
    const types = columns.map(({ type }) => type);
    return (this.#groupTable ??= new GroupTable(this.#arena, types, this.expected));
  }

  /** From now on, a new key's id is -1. */
  seal(): void {
    this.#groupTable?.seal();
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
