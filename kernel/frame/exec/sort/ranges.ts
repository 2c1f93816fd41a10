// Cuts the keys of a sort into ranges of about equal weight, from a sample.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { batchBytes } from "../../../compute/select/batch-buffer.ts";
import { BatchBuilder, concatBatches } from "../../../compute/select/concat.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { type Directions, locateRows, sortedRows } from "../../../compute/sort/sort.ts";
import { type HeldLayer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { heldBytes } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { fetchAll } from "../../plan/positions.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";

export interface SortSpec {
  /** Of all the columns. */
  readonly types: readonly DataType[];
  /** Positions among them. */
  readonly keys: readonly number[];
  readonly ascending: Directions;
}

export interface Ranges {
  /** Keys, in order. */
  readonly cuts: Batch;
  /** The range of each place that `locateRows` gives. */
  readonly byPlace: Int32Array;
  /** For each range, whether all its keys are equal. Such a range needs no sorting, so it may be of any size. */
  readonly isTied: readonly boolean[];
}

const SAMPLES_A_RANGE = 100;

/** The golden ratio's steps never fall in time with a pattern in the data. */
const STEP = (Math.sqrt(5) - 1) / 2;

/** Picks the keys of a row for about every `stride` bytes. */
export const SAMPLE_KEYS = defineOperation<SortSpec & { readonly stride: number }>("frame.sample-keys", (call) => {
  const { types, keys, stride } = call.params;
  const sample = new BatchBuilder(keys.map((at) => types[at]));
  let [owed, phase] = [0.5, 0];
  drainStored(call.inputs[0] as Partition, (batch) => {
    owed += Math.min(batch.length, batchBytes(batch) / stride);
    const count = Math.floor(owed);
    owed -= count;
    const pick = (_: unknown, at: number): number => ((at + (phase = (phase + STEP) % 1)) * batch.length) / count;
    sample.append(pickColumns(batch, keys), Int32Array.from({ length: count }, pick));
    return true;
  });
  return sample.finish();
});

/** The keys that cut the rows into `count` even parts, or none if there are too few rows to tell. */
export function quantiles(input: HeldLayer, spec: SortSpec, count: number, stage: Stage): Eventually<Batch> {
  const params = { ...spec, stride: Math.max(1, heldBytes(input) / (count * SAMPLES_A_RANGE)) };
  const samples = taskLayer({ name: "sample", size: input.size, inputs: [input], operation: SAMPLE_KEYS, params });
  return andThen(fetchAll<Batch>(samples, stage), (batches) => {
    const sample = concatBatches(batches);
    const rows = sortedRows(sample, spec.ascending);
    const pick = (_: unknown, at: number): number => rows[Math.floor(((at + 1) * rows.length) / count)];
    return takeRows(sample, Int32Array.from({ length: rows.length > 0 ? count - 1 : 0 }, pick));
  });
}

/** A range begins at each cut. A key that is cut at twice has many rows, and gets a range to itself. */
export function rangesAt(unsorted: Batch, ascending: Directions): Ranges {
  const cuts = takeRows(unsorted, sortedRows(unsorted, ascending));
  const places = locateRows(cuts, cuts, ascending);
  const byPlace = new Int32Array(2 * cuts.length + 1);
  const isTied = [false];
  places.forEach((place, at) => {
    if (place !== places[at - 1]) {
      const isHeavy = place === places[at + 1];
      byPlace[place] = isTied.push(isHeavy) - 1;
      if (isHeavy) isTied.push(false);
    }
    byPlace[2 * at + 2] = isTied.length - 1;
  });
  return { cuts, byPlace, isTied };
}
