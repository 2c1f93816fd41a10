import { Arena } from "../compute/runtime/arena.ts";
import type { Batch, Column } from "./column.ts";
import { BatchBuilder } from "./concat.ts";
import type { DataType } from "./types.ts";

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
