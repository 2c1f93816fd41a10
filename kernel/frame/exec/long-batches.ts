import { andThen, withResource } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../compute/select/batch-buffer.ts";
import { decodedBytes } from "../../compute/select/row-sizes.ts";
import { decodeDictionary } from "../../compute/select/take.ts";
import { type Sink, Stream } from "../../graph/stream.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Partition } from "./partition.ts";

const FULL_BYTES = 12 * MIB;

/** Decoding a few rows costs less than keeping a copy of a larger dictionary. */
const [FEW_ENTRIES, MOST_ENTRIES_A_ROW] = [1024, 16];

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
    const [pending, { full, enough, passes }] = [this.#pending, this.length];
    // Measuring a batch gathers its late columns.
    const bytes = batch.length >= enough * full ? Infinity : decodedBytes(batch);
    if (bytes >= enough * FULL_BYTES || passes?.(batch)) return this.flush() && this.sink(batch);
    const fits =
      pending.length + batch.length <= full && Math.max(pending.byteLength, this.#bytes) + bytes <= FULL_BYTES;
    if (!fits && !this.flush()) return false;
    const isSparse = ({ dictionary }: Column): boolean =>
      (dictionary?.length ?? 0) > Math.max(FEW_ENTRIES, MOST_ENTRIES_A_ROW * batch.length);
    withScratch((allocate) => {
      const columns = batch.columns.map((column) => (isSparse(column) ? decodeDictionary(column, allocate) : column));
      pending.append({ length: batch.length, columns });
    });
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

/** For what a selective step leaves. Below 2,048 rows, copying a batch costs less than the calls of the next steps. */
export function withoutShortBatches(rows: Partition, types: readonly DataType[]): Partition {
  return inLongBatches(rows, types, { full: 32_768, enough: 1 / 16 });
}
