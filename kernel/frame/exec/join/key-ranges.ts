// Sorted sides join a range of keys at a time. Each table then stays small, and the rows stay in order.
import { type Steps, wait } from "../../../base/eventually.ts";
import { firstWhere } from "../../../base/search.ts";
import { sliceColumn, sliceRows } from "../../../compute/select/slice.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import { type SortKey, sortKeyReader, sortKeysOf } from "../../plan/index/labels.ts";
import type { Partition } from "../partition.ts";
import { shufflePartitionsEach } from "../shuffle/sizes.ts";
import { quantiles } from "../sort/ranges.ts";
import type { HeldSide } from "./broadcast.ts";

/**
 * For each partition, the keys that cut it into ranges that a task can hold. There are none if one key fills a range.
 * @param borders The first label of each partition but the first.
 */
export function* cutsOfPartitions(side: HeldSide, borders: Column, stage: Stage): Steps<SortKey[][] | undefined> {
  const { layer, types, keys, estimatedBytes } = side;
  const sampled = yield* wait(
    quantiles(layer, { types, keys, ascending: [] }, shufflePartitionsEach(estimatedBytes, 1), stage),
  );
  const cuts = sortKeysOf(sampled.columns[0]);
  if (cuts.some((cut, at) => cut === cuts[at - 1])) return undefined;
  const starts = sortKeysOf(borders).map((border) => firstWhere(cuts.length, (at) => cuts[at] >= border));
  return [0, ...starts].map((start, partition) => cuts.slice(start, starts.at(partition)));
}

/** The rows of a sorted, stored stream from one key up to another. A bound that is absent is no limit. */
export function keysBetween(
  rows: Partition,
  key: number,
  from: SortKey | undefined,
  to: SortKey | undefined,
): Partition {
  return new Stream((sink) =>
    rows.drain((batch) => {
      const { length, columns } = batch;
      const read = (row: number): SortKey => sortKeyReader(sliceColumn(columns[key], row, row + 1))(0);
      if (length === 0 || (from !== undefined && read(length - 1) < from)) return true;
      const start = from === undefined ? 0 : firstWhere(length, (row) => read(row) >= from);
      const end = to === undefined || read(length - 1) < to ? length : firstWhere(length, (row) => read(row) >= to);
      return (start === end || sink(sliceRows(batch, start, end))) && end === length;
    }),
  );
}
