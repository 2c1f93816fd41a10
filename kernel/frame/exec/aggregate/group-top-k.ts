// Keeps, in their order, the rows of a partition that may be among the first few of their group.
import { andThen, withResource } from "../../../base/eventually.ts";
import { checkStop } from "../../../base/stop.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { FirstRowsOfGroups, TopRowsOfGroups } from "../../../compute/sort/group-top-k.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { emitAscending, emitRows } from "../emit.ts";
import { type Partition, pickColumns } from "../partition.ts";

interface PartialTopParams {
  readonly types: readonly DataType[];
  readonly keys: readonly number[];
  readonly count: number;
  /** The column that ranks rows. Without one, the earlier row comes first. */
  readonly rank: { readonly position: number; readonly ascending: boolean } | undefined;
  /** The most memory to hold. */
  readonly capacity: number;
}

/** Each group has a full heap from its first row on, which only pays for a small one. */
const LARGEST_HEAP = 32;

export const PARTIAL_GROUP_TOP = defineOperation<PartialTopParams>("frame.partial-group-top", ({ params, inputs }) => {
  const { types, keys, rank, count, capacity } = params;
  const rows = inputs[0] as Partition;
  if (count === 0) return Stream.of([]);
  if (rank && count > LARGEST_HEAP) return rows;
  const keyTypes = keys.map((at) => types[at]);
  const begin = (): TopRowsOfGroups | FirstRowsOfGroups =>
    rank ? new TopRowsOfGroups(types, keyTypes, count, rank.ascending) : new FirstRowsOfGroups(keyTypes, count);

  return new Stream<Batch>((sink) => {
    let top = begin();
    let [wantsMore, pays, seen] = [true, true, 0];
    const flush = (): void => {
      if (wantsMore && top instanceof TopRowsOfGroups) wantsMore = emitRows(...top.finish(), sink);
    };
    const add = (batch: Batch): boolean => {
      checkStop();
      if (!pays) return (wantsMore = sink(batch));
      withScratch((allocate) => {
        const own = pickColumns(batch, keys);
        if (top instanceof FirstRowsOfGroups)
          wantsMore = emitAscending(batch, top.rowsIn(own, allocate), allocate, sink);
        else if (rank) top.add(batch, own, batch.columns[rank.position]);
      });
      seen += batch.length;
      if (top.byteLength < capacity) return wantsMore;
      flush();
      // With more places than rows, too few are dropped.
      [pays, seen] = [top.groups * count < seen, 0];
      top[Symbol.dispose]();
      top = begin();
      return wantsMore;
    };
    return withResource({ [Symbol.dispose]: () => top[Symbol.dispose]() }, () =>
      andThen(
        rows.drain((batch) => batch.length === 0 || add(batch)),
        flush,
      ),
    );
  });
});
