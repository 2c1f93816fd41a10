import type { ColumnMachine } from "../../simd/columns.ts";
import type { Batch, Column } from "../../values/column.ts";
import { KeyCoder } from "../../values/key-coder.ts";
import { keyWords } from "../../values/key-words.ts";
import type { DataType } from "../../values/types.ts";

/** Codes keys of every type that has an order. A decimal counts as two. */
export class GroupCoder extends KeyCoder {
  readonly #machine: ColumnMachine;
  #ids = new Int32Array(0);

  constructor(machine: ColumnMachine, types: readonly DataType[]) {
    super(machine, types.length + types.filter(({ kind }) => kind === "decimal").length);
    this.#machine = machine;
  }

  override code(keys: readonly Column[], visit: (ids: number, start: number, count: number) => void): void {
    super.code(
      keys.flatMap((key) => (key.type.kind === "decimal" ? keyWords(key) : [key])),
      visit,
    );
  }

  /** The id of each row, valid until the next call. */
  idsOf({ columns, length }: Batch): Int32Array {
    if (this.#ids.length < length) this.#ids = new Int32Array(length);
    this.code(columns, (ids, start, count) =>
      this.#ids.set(this.#machine.view("int32", ids, count) as Int32Array, start),
    );
    return this.#ids.subarray(0, length);
  }
}
