// Builders that a thread uses again from task to task, since fresh pages cost more than filling them does.
import { MIB } from "../base/sizes.ts";
import type { Batch, Column } from "./column.ts";
import { BatchBuilder } from "./concat.ts";
import type { DataType } from "./types.ts";

const MOST_IDLE_BYTES = 48 * MIB;
const MOST_IDLE = 256;

/** The longest idle come first. */
const idle: BatchBuffer[] = [];
let idleBytes = 0;

/** A builder that keeps codes. What it has built is valid until it is disposed of. */
export class BatchBuffer extends BatchBuilder implements Disposable {
  readonly #layout: string;
  #mostBytes = 0;

  private constructor(types: readonly DataType[], layout: string) {
    super(types, true);
    this.#layout = layout;
  }

  static borrow(types: readonly DataType[]): BatchBuffer {
    const layout = JSON.stringify(types);
    const at = idle.findLastIndex((buffer) => buffer.#layout === layout);
    return at < 0 ? new BatchBuffer(types, layout) : BatchBuffer.#withdraw(at);
  }

  static #withdraw(at: number): BatchBuffer {
    const [buffer] = idle.splice(at, 1);
    idleBytes -= buffer.#mostBytes;
    return buffer;
  }

  override clear(): void {
    this.#mostBytes = Math.max(this.#mostBytes, this.byteLength);
    super.clear();
  }

  [Symbol.dispose](): void {
    this.clear();
    idle.push(this);
    idleBytes += this.#mostBytes;
    while (idleBytes > MOST_IDLE_BYTES || idle.length > MOST_IDLE) BatchBuffer.#withdraw(0);
  }
}

/** The bytes of the batch's own arrays, without dictionaries. */
export function batchBytes({ columns }: Pick<Batch, "columns">): number {
  const bytesOf = ({ values, offsets, children = [] }: Column): number =>
    values.byteLength + (offsets?.byteLength ?? 0) + batchBytes({ columns: children });
  return columns.reduce((total, column) => total + bytesOf(column), 0);
}
