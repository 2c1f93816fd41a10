// Cuts the keys of a sort into ranges of about equal size, from a sample.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { batchBytes } from "../../../compute/select/batch-buffer.ts";
import { BatchBuilder, concatBatches } from "../../../compute/select/concat.ts";
import { decodeDictionary, takeRows } from "../../../compute/select/take.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import { type Directions, locateRows, sortedRows } from "../../../compute/sort/sort.ts";
import { type HeldLayer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { coalesced, heldBytes } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { fetchAll, offsetsOf } from "../../plan/positions.ts";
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

interface Sampling {
  readonly samplesARange: number;
  /** The bytes of each text that are kept. A prefix parts ranges as well as a whole key does. */
  readonly prefix: number;
}

/** The sample goes to one thread, so longer prefixes, and fewer of them, are tried only if the cuts need them. */
const SAMPLINGS: readonly Sampling[] = [
  { samplesARange: 100, prefix: 256 },
  { samplesARange: 4, prefix: 4096 },
  { samplesARange: 1, prefix: Infinity },
];

/** The golden ratio's steps never fall in time with a pattern in the data. */
const STEP = (Math.sqrt(5) - 1) / 2;

const UTF8_CONTINUATION = 0b10;

type SampleParams = SortSpec & { readonly stride: number; readonly prefix: number };

/** Picks the keys of a row for about every `stride` bytes. */
export const SAMPLE_KEYS = defineOperation<SampleParams>("frame.sample-keys", (call) => {
  const { types, keys, stride, prefix } = call.params;
  const sample = new BatchBuilder(keys.map((at) => types[at]));
  let [owed, phase] = [0.5, 0];
  drainStored(call.inputs[0] as Partition, (batch) => {
    owed += Math.min(batch.length, batchBytes(batch) / stride);
    const length = Math.floor(owed);
    owed -= length;
    const pick = (_: unknown, at: number): number => ((at + (phase = (phase + STEP) % 1)) * batch.length) / length;
    const rows = Int32Array.from({ length }, pick);
    withScratch((allocate) => {
      const { columns } = takeRows(pickColumns(batch, keys), rows, allocate);
      sample.append({ length, columns: columns.map((key) => truncated(decodeDictionary(key, allocate), prefix)) });
    });
    return true;
  });
  return sample.finish();
});

/** Cuts each text at the end of the character that reaches `prefix` bytes. */
function truncated(column: Column, prefix: number): Column {
  const { type, offsets, values } = column;
  if (!offsets || !offsets.some((start, row) => offsets[row + 1] - start > prefix)) return column;
  const texts = Array.from({ length: column.length }, (_, row) => {
    const text = values.subarray(offsets[row], offsets[row + 1]) as Uint8Array;
    let end = prefix;
    while (type.kind === "string" && text[end] >> 6 === UTF8_CONTINUATION) end++;
    return text.subarray(0, end);
  });
  return {
    ...column,
    values: Buffer.concat(texts),
    offsets: Int32Array.from(offsetsOf(texts.map(({ length }) => length))),
  };
}

/** Whether two neighbouring cuts have the same text, and it may be only a prefix of their rows'. */
function tiesInPrefix(cuts: Column, prefix: number): boolean {
  const { offsets, length } = cuts;
  if (!offsets) return false;
  const isNew = new Uint8Array(length);
  markChanges(cuts, isNew);
  return isNew.some((flag, row) => row > 0 && !flag && offsets[row + 1] - offsets[row] >= prefix);
}

/** The keys that cut the rows into `count` even parts, or none if there are too few rows to tell. */
export function quantiles(input: HeldLayer, spec: SortSpec, count: number, stage: Stage): Eventually<Batch> {
  const rows = coalesced(input);
  const cutBy = ([{ samplesARange, prefix }, ...longer]: readonly Sampling[]): Eventually<Batch> => {
    const params = { ...spec, prefix, stride: Math.max(1, heldBytes(input) / (count * samplesARange)) };
    const samples = taskLayer({ name: "sample", size: rows.size, inputs: [rows], operation: SAMPLE_KEYS, params });
    return andThen(fetchAll<Batch>(samples, stage), (batches) => {
      const sample = concatBatches(batches);
      const order = sortedRows(sample, spec.ascending);
      const pick = (_: unknown, at: number): number => order[Math.floor(((at + 1) * order.length) / count)];
      const cuts = takeRows(sample, Int32Array.from({ length: order.length > 0 ? count - 1 : 0 }, pick));
      return cuts.columns.some((key) => tiesInPrefix(key, prefix)) ? cutBy(longer) : cuts;
    });
  };
  return cutBy(SAMPLINGS);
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
