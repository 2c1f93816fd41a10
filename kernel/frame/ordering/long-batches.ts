import { andThen, withResource } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { Stream } from "../../graph/stream.ts";
import { batchBytes, BatchBuffer } from "../../values/batch-buffer.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Partition } from "../partition.ts";

const FULL_BYTES = 12 * MIB;

/**
 * Joins short batches into ones of about `full` rows, or fewer if the rows are wide.
 * @param enough A batch of this share of a full one is handed on as it is.
 */
export function inLongBatches(rows: Partition, types: readonly DataType[], full: number, enough = 1 / 2): Partition {
  return new Stream<Batch>((sink) =>
    withResource(BatchBuffer.borrow(types), (pending) => {
      const flush = (): boolean => {
        const wantsMore = pending.length === 0 || sink(pending.finish());
        pending.clear();
        return wantsMore;
      };
      const drained = rows.drain((batch) => {
        const bytes = batchBytes(batch);
        if (batch.length >= enough * full || bytes >= enough * FULL_BYTES) return flush() && sink(batch);
        const fits = pending.length + batch.length <= full && pending.byteLength + bytes <= FULL_BYTES;
        if (!fits && !flush()) return false;
        pending.append(batch);
        return true;
      });
      return andThen(drained, () => void flush());
    }),
  );
}
