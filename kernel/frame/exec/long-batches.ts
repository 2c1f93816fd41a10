import { andThen, withResource } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { BatchBuffer } from "../../compute/select/batch-buffer.ts";
import { decodedBytes } from "../../compute/select/row-sizes.ts";
import { type Sink, Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Partition } from "./partition.ts";

const FULL_BYTES = 12 * MIB;

export interface BatchLength {
  /** The rows of a full batch, unless they are wide. */
  readonly full: number;
  /** A batch of this share of a full one is handed on as it is. */
  readonly enough: number;
  /** Says whether a shorter one is too. */
  readonly passes?: (batch: Batch) => boolean;
}

/** Joins short batches into long ones. `add` and `flush` say whether the sink wants more. */
export class BatchJoiner implements Disposable {
  readonly #pending: BatchBuffer;
  #bytes = 0;

  constructor(
    types: readonly DataType[],
    private readonly length: BatchLength,
    private readonly sink: Sink<Batch>,
  ) {
    this.#pending = new BatchBuffer(types);
  }

  add(batch: Batch): boolean {
    const [pending, { full, enough, passes }, bytes] = [this.#pending, this.length, decodedBytes(batch)];
    const isLong = batch.length >= enough * full || bytes >= enough * FULL_BYTES;
    if (isLong || passes?.(batch)) return this.flush() && this.sink(batch);
    const fits =
      pending.length + batch.length <= full && Math.max(pending.byteLength, this.#bytes) + bytes <= FULL_BYTES;
    if (!fits && !this.flush()) return false;
    pending.append(batch);
    this.#bytes += bytes;
    return true;
  }

  flush(): boolean {
    const wantsMore = this.#pending.length === 0 || this.sink(this.#pending.finish());
    this.#pending.clear();
    this.#bytes = 0;
    return wantsMore;
  }

  [Symbol.dispose](): void {
    this.#pending[Symbol.dispose]();
  }
}

export function inLongBatches(rows: Partition, types: readonly DataType[], length: BatchLength): Partition {
  return new Stream<Batch>((sink) =>
    withResource(new BatchJoiner(types, length, sink), (joiner) =>
      andThen(
        rows.drain((batch) => joiner.add(batch)),
        () => void joiner.flush(),
      ),
    ),
  );
}
