import { borrowColumnMachine, type ColumnMachine, SPAN } from "../../simd/columns.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { KeyCoder } from "../../values/key-coder.ts";
import { keyWords } from "../../values/key-words.ts";

/** Numbers the distinct keys of batches from 0, in order of first appearance. With no key column, every row has id 0. */
export class RowIds implements Disposable {
  readonly #machine: ColumnMachine = borrowColumnMachine();
  #coder: KeyCoder | undefined;
  /** Room for the first rows of a span. */
  #listed: number | undefined;

  /** @param expected About how many distinct keys there will be, if that is known. */
  constructor(private readonly expected = 0) {}

  get count(): number {
    return this.#coder?.count ?? 1;
  }

  of({ length, columns }: Batch, allocate: Allocate): Int32Array {
    const ids = allocate("int32", length) as Int32Array;
    if (columns.length === 0) return ids.fill(0);
    this.#code(columns, (address, start, count) => {
      ids.set(this.#machine.view("int32", address, count) as Int32Array, start);
    });
    return ids;
  }

  /** The rows at which a key appears for the first time. There is at least one key column. */
  firstRows({ length, columns }: Batch, allocate: Allocate): Int32Array {
    const machine = this.#machine;
    const rows = allocate("int32", length) as Int32Array;
    const known = this.#coder?.count ?? 0;
    const listed = (this.#listed ??= machine.alloc(4 * SPAN + 4));
    let found = 0;
    this.#code(columns, (ids, start, count) => {
      if (known + found === this.count) return;
      const fresh = machine.exports.listFirstRows(ids, count, known + found, start, listed);
      rows.set(machine.view("int32", listed, fresh) as Int32Array, found);
      found += fresh;
    });
    return rows.subarray(0, found);
  }

  #code(columns: readonly Column[], visit: (ids: number, start: number, count: number) => void): void {
    const keys = columns.flatMap((key): Column[] => (key.type.kind === "decimal" ? keyWords(key) : [key]));
    this.#coder ??= new KeyCoder(this.#machine, keys.length, this.expected);
    this.#coder.code(keys, visit);
  }

  /** From now on, a new key's id is -1. */
  seal(): void {
    this.#coder?.seal();
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
