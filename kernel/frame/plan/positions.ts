// Tells each task where its partition lies among all the rows.
import { andThen, type Eventually, type Steps, wait } from "../../base/eventually.ts";
import { keysOf, type Layer, type Read, readsAll, type Step, taskLayer } from "../../graph/layer.ts";
import { type Call, defineOperation } from "../../graph/operation.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Partition } from "../exec/partition.ts";

export interface Place {
  /** The position of the partition's first row. */
  readonly start: number;
  /** The number of rows in all partitions. */
  readonly total: number;
}

/** A place, or the partition's number if its task must look the place up in its second input. */
export type PlaceArg = Place | number;

export const COUNT_ROWS = defineOperation<undefined>("frame.count-rows", ({ inputs }) => rowsIn(inputs[0]));

export const ROW_OFFSETS = defineOperation<undefined>("frame.row-offsets", ({ inputs }) =>
  offsetsOf(inputs as number[]),
);

export function rowsIn(partition: unknown): Eventually<number> {
  let rows = 0;
  const drained = (partition as Partition).drain((batch) => (rows += batch.length) >= 0);
  return andThen(drained, () => rows);
}

/** Where each partition begins, and then the total. */
export function offsetsOf(lengths: readonly number[]): number[] {
  let total = 0;
  return [0, ...lengths.map((length) => (total += length))];
}

/** A layer with the number of rows of each partition. */
export function countRows(partitions: Layer): Layer {
  const { size } = partitions;
  return taskLayer({ name: "count-rows", size, inputs: [partitions], operation: COUNT_ROWS, params: undefined });
}

export function fetchAll<Block>(layer: Layer, stage: Stage): Eventually<Block[]> {
  return andThen(stage.run(keysOf(layer)), (blocks) => stage.fetch(blocks) as Eventually<Block[]>);
}

export function lengthsOf(layer: Layer, stage: Stage): Steps<number[]> {
  return wait(fetchAll<number>(countRows(layer), stage));
}

export function placeOf({ arg, inputs }: Call<unknown, PlaceArg>): Place {
  if (typeof arg !== "number") return arg;
  const offsets = inputs[1] as number[];
  return { start: offsets[arg], total: offsets[offsets.length - 1] };
}

/** A task for each partition, which `placeOf` then serves. Where the lengths are unknown, every partition is counted first. */
export function placedLayer<Params>(
  step: Step<Params, PlaceArg> & { readonly name: string },
  input: Layer,
  lengths: readonly number[] | undefined,
): Layer {
  const { size } = input;
  if (lengths) {
    const known = offsetsOf(lengths);
    return taskLayer({ ...step, size, inputs: [input], arg: (at) => ({ start: known[at], total: known[size] }) });
  }
  const counts = countRows(input);
  const offsets = taskLayer({
    name: "row-offsets",
    size: 1,
    inputs: [counts],
    reads: () => readsAll(counts),
    operation: ROW_OFFSETS,
    params: undefined,
  });
  const reads = (index: number): Read[] => [
    { input: 0, index },
    { input: 1, index: 0 },
  ];
  return taskLayer({ ...step, size, inputs: [input, offsets], reads, arg: (at) => at });
}
