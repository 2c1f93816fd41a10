// The last step of a group-by: from all the parts that have some keys to the rows of those groups.
import { Groups } from "../../../compute/reduce/groups.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { filterRows, takeRows } from "../../../compute/select/take.ts";
import { bothValid, markNaNsMissing } from "../../../compute/select/validity.ts";
import { sortedRows } from "../../../compute/sort/sort.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { mapBatches, pickColumns } from "../partition.ts";
import { eachPart } from "./partial.ts";
import type { GroupingPlan } from "./plan.ts";

export interface GroupOrder {
  /** Whether groups come in order of their keys. */
  readonly sort: boolean;
  /** Whether to drop the groups with a missing key. */
  readonly dropna: boolean;
}

type FinalParams = GroupOrder & Pick<GroupingPlan, "spec" | "finished" | "results">;

export const FINAL_AGGREGATE = defineOperation<FinalParams>("frame.aggregate", ({ params, inputs }) => {
  const merged = new Stream<Batch>((sink) => {
    using groups = new Groups(params.spec, true);
    eachPart(inputs, (part) => groups.add(part));
    withScratch((allocate) => sink(resultRows(groups, inputs, params, allocate)));
  });
  return mapBatches(merged, params.results, (batch, evaluator) => ({
    length: batch.length,
    columns: evaluator.evaluate(batch),
  }));
});

function resultRows(groups: Groups, inputs: readonly unknown[], params: FinalParams, allocate: Allocate): Batch {
  const { spec, finished, sort, dropna } = params;
  // A state may be NaN, as the sum of opposite infinities is. In a result that is a missing value.
  const results = spec.accumulators.map((_, accumulator): Column[] =>
    groups.finish(accumulator, allocate, (visit) => eachPart(inputs, visit)).map(markNaNsMissing),
  );
  const { keys } = groups;
  const all = {
    length: keys.length,
    columns: [...keys.columns, ...finished.map(([accumulator, at]) => results[accumulator][at])],
  };
  const isKept = keys.columns.reduce<Uint8Array | undefined>(
    (kept, key) => (dropna ? bothValid(kept, key.validity, keys.length, allocate) : undefined),
    undefined,
  );
  const kept = isKept ? filterRows(all, isKept, allocate) : all;
  if (!sort) return kept;
  return takeRows(kept, sortedRows(pickColumns(kept, [...spec.keys.keys()]), [], allocate), allocate);
}
