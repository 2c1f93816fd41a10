import { andThen, withResource } from "../../base/eventually.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import { sortedRows } from "../../values/sort.ts";
import { rowRange, takeRows } from "../../values/take.ts";
import { isValid } from "../../values/validity.ts";
import type { Bound } from "../formula/bound.ts";
import { PROJECT } from "../nodes/project.ts";
import type { Partition } from "../partition.ts";
import { Groups, type GroupSpec } from "./groups.ts";

export interface GroupOrder {
  /** Whether groups come in order of their keys, and not of first appearance. */
  readonly sort: boolean;
  /** Whether to drop the groups with a missing key. */
  readonly dropna: boolean;
}

/** From a partition to a batch of keys and states. */
export const FOLD = defineOperation<{ readonly rows: readonly Bound[]; readonly fold: GroupSpec }>(
  "frame.fold",
  (call) =>
    withResource(new Groups(call.params.fold), (groups) => {
      const rows = PROJECT.run({ ...call, params: call.params.rows }) as Partition;
      const drained = rows.drain((batch) => {
        groups.add(batch);
        return true;
      });
      return andThen(drained, () => groups.finish());
    }),
);

/** From several such batches, in the order of their partitions, to one. */
export const MERGE = defineOperation<GroupSpec>("frame.merge-groups", ({ params, inputs }) => {
  using groups = new Groups(params);
  for (const batch of inputs) groups.add(batch as Batch);
  return groups.finish();
});

/** From the last such batch to the result's partition. */
export const FINISH = defineOperation<GroupOrder & { readonly keyCount: number; readonly results: readonly Bound[] }>(
  "frame.finish-groups",
  (call) => {
    const { sort, dropna, keyCount, results } = call.params;
    let groups = call.inputs[0] as Batch;
    if (keyCount > 0 && (sort || dropna)) {
      const keys = { length: groups.length, columns: groups.columns.slice(0, keyCount) };
      const rows = sort ? sortedRows(keys) : rowRange(0, keys.length);
      groups = takeRows(groups, dropna ? rows.filter((row) => keys.columns.every((key) => isValid(key, row))) : rows);
    }
    return PROJECT.run({ ...call, params: results, inputs: [Stream.of([groups])] });
  },
);
