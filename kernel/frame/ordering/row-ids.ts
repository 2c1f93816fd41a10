import { borrowColumnMachine, type ColumnMachine } from "../../simd/columns.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { KeyCoder } from "../../values/key-coder.ts";
import { keyWords } from "../../values/key-words.ts";

/** Numbers the distinct keys of batches from 0, in order of first appearance. With no key column, every row has id 0. */
export class RowIds implements Disposable {
  readonly #machine: ColumnMachine = borrowColumnMachine();
  #coder: KeyCoder | undefined;

  /** @param expected About how many distinct keys there will be, if that is known. */
  constructor(private readonly expected = 0) {}

  get count(): number {
    return this.#coder?.count ?? 1;
  }

  of({ length, columns }: Batch, allocate: Allocate): Int32Array {
    const ids = allocate("int32", length) as Int32Array;
    if (columns.length === 0) return ids.fill(0);
    const keys = columns.flatMap((key): Column[] => (key.type.kind === "decimal" ? keyWords(key) : [key]));
    this.#coder ??= new KeyCoder(this.#machine, keys.length, this.expected);
    this.#coder.code(keys, (address, start, count) => {
      ids.set(this.#machine.view("int32", address, count) as Int32Array, start);
    });
    return ids;
  }

  /** From now on, a new key's id is -1. */
  seal(): void {
    this.#coder?.seal();
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
