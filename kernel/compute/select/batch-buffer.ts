import type { Batch, Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { BatchBuilder } from "./concat.ts";

/** A builder in this thread's memory that keeps codes. What it has built is valid until it takes more or is disposed of. */
export class BatchBuffer extends BatchBuilder implements Disposable {
  readonly #arena: Arena;

  constructor(types: readonly DataType[]) {
    const arena = new Arena();
    super(types, true, arena);
    this.#arena = arena;
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

/** The bytes of the batch's own arrays, without dictionaries. */
export function batchBytes({ columns }: Pick<Batch, "columns">): number {
  const bytesOf = ({ values, offsets, children = [] }: Column): number =>
    values.byteLength + (offsets?.byteLength ?? 0) + batchBytes({ columns: children });
  return columns.reduce((total, column) => total + bytesOf(column), 0);
}
