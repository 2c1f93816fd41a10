import { andThen } from "../../../base/eventually.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { readerOf } from "../../../compute/convert/to-values.ts";
import { BatchBuilder, batchCopier } from "../../../compute/select/concat.ts";
import { sliceColumn, sliceRows } from "../../../compute/select/slice.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import { Runs } from "../aggregate/sorted-groups.ts";
import type { Partition } from "../partition.ts";

const FULL_ROWS = 65_536;
const FULL_BYTES = 8 * MIB;

/**
 * Maps each group of rows that are sorted by key. The results of small groups are joined.
 * @param map Gets batches that own their memory.
 */
export function mapGroups(
  rows: unknown,
  keys: readonly number[],
  map: (group: Batch[]) => readonly Batch[],
): Partition {
  return new Stream<Batch>((sink) => {
    const [runs, copy] = [new Runs(keys), batchCopier()];
    let group: Batch[] = [];
    let results: BatchBuilder | undefined;
    let wantsMore = true;
    const flush = (): void => {
      if (results && results.length > 0 && wantsMore) wantsMore = sink(results.finish());
      results?.clear();
    };
    const endGroup = (): void => {
      checkStop();
      for (const batch of group.length > 0 && wantsMore ? map(group) : []) {
        results ??= new BatchBuilder(batch.columns.map(({ type }) => type));
        results.append(batch);
        if (results.length >= FULL_ROWS || results.byteLength >= FULL_BYTES) flush();
      }
      group = [];
    };
    const drained = (rows as Partition).drain((borrowed) => {
      if (borrowed.length === 0) return true;
      const batch = copy(borrowed);
      let start = 0;
      for (const next of runs.startsIn(batch)) {
        if (next > start) group.push(sliceRows(batch, start, next));
        endGroup();
        start = next;
      }
      group.push(sliceRows(batch, start, batch.length));
      return wantsMore;
    });
    return andThen(drained, () => {
      endGroup();
      flush();
    });
  });
}

/** A group's key as its function gets it: a value, or a list of them for several keys. */
export function labelOf([{ columns }]: readonly Batch[], keys: readonly number[]): unknown {
  const values = keys.map((at) => readerOf(sliceColumn(columns[at], 0, 1))(0));
  return keys.length === 1 ? values[0] : values;
}
