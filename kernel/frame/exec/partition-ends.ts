import type { Eventually } from "../../base/eventually.ts";
import { countBits } from "../../compute/select/bits.ts";
import { concatBatches } from "../../compute/select/concat.ts";
import { takeRows } from "../../compute/select/take.ts";
import { SortedKeys } from "../../compute/sort/sorted-keys.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch, Column } from "../../values/column.ts";
import { sortKeyReader } from "../plan/index/labels.ts";
import { fetchAll } from "../plan/positions.ts";
import { type Partition, pickColumns } from "./partition.ts";
import { drainStored } from "./shuffle/shuffle-partitions.ts";

interface EndsParams {
  readonly columns: readonly number[];
  /** Whether to check that the first of them, a number or a time, ascends and has no missing value. */
  readonly mustAscend?: boolean;
}

/** A partition's first and last rows, or no row if it is empty. It is null if the check fails. */
type Ends = Batch | null;

export const PARTITION_ENDS = defineOperation<EndsParams>("frame.partition-ends", ({ params, inputs }): Ends => {
  let ends: Batch = { length: 0, columns: [] };
  const passes = drainStored(inputs[0] as Partition, (whole) => {
    if (whole.length === 0) return true;
    const batch = pickColumns(whole, params.columns);
    if (params.mustAscend && !ascendsFrom(ends, batch.columns[0])) return false;
    const own = endRows(batch);
    ends = endRows(concatBatches(ends.length > 0 ? [ends, own] : [own]));
    return true;
  });
  return passes ? ends : null;
});

export function endRows(batch: Batch): Batch {
  return takeRows(batch, Int32Array.of(0, batch.length - 1));
}

function ascendsFrom(ends: Batch, keys: Column): boolean {
  if (keys.validity && countBits(keys.validity, keys.length) < keys.length) return false;
  if (ends.length > 0 && sortKeyReader(ends.columns[0])(1) > sortKeyReader(keys)(0)) return false;
  using sorted = new SortedKeys(keys, Int32Array.of(0, keys.length));
  return sorted.ascends;
}

/** @param held A layer that has been computed. */
export function partitionEnds(held: Layer, params: EndsParams, stage: Stage): Eventually<Ends[]> {
  const step = { name: "partition-ends", operation: PARTITION_ENDS, params };
  return fetchAll<Ends>(taskLayer({ ...step, size: held.size, inputs: [held] }), stage);
}
