// A shuffle has as many partitions as memory and the cache call for, but a frame's number of partitions is known before
// its data is. So each task works through a run of shuffle partitions, which it reads straight from the buckets.
import type { BatchBuilder } from "../../../compute/select/concat.ts";
import { type Layer, type Read, readsAll, readsOf, taskLayer } from "../../../graph/layer.ts";
import { defineOperation, type Operation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import { CONCATENATE } from "../../../graph/task-runs.ts";
import type { Batch } from "../../../values/column.ts";
import type { Partition } from "../partition.ts";

/** One shuffle partition of a task, and how many of the task's inputs each side has for it. */
interface Share {
  readonly partition: number;
  readonly counts: readonly number[];
}

export type ShuffledOperation<Params> = Operation<Params, readonly Share[]>;

/** @param run Gets a stream for each side. Those drain at once, and as often as is wanted. */
export function defineShuffledOperation<Params>(
  name: string,
  run: (params: Params, sides: readonly Partition[], partition: number) => Partition,
): ShuffledOperation<Params> {
  return defineOperation(name, ({ params, arg, inputs }) => {
    let next = 0;
    const side = (count: number): Partition => {
      const pieces = inputs.slice(next, (next += count)) as Partition[];
      return count === 1 ? pieces[0] : Stream.concat(pieces);
    };
    return Stream.concat(arg.map(({ partition, counts }) => run(params, counts.map(side), partition)));
  });
}

/** Drains a stored stream, and says whether the sink wants more. */
export function drainStored(stream: Partition, sink: Sink<Batch>): boolean {
  let wantsMore = true;
  void stream.drain((batch) => (wantsMore = sink(batch)));
  return wantsMore;
}

/** Adds a stored stream to the builder, and returns all that it then has. */
export function collect(stream: Partition, builder: BatchBuilder): Batch {
  drainStored(stream, (batch) => {
    builder.append(batch);
    return true;
  });
  return builder.finish();
}

/** Gives each of `size` shuffle partitions all of a layer. */
export function gathered(layer: Layer, size = 1): Layer {
  const reads = (): Read[] => readsAll(layer);
  return taskLayer({ name: "gather", size, inputs: [layer], reads, operation: CONCATENATE, params: undefined });
}

export interface ShufflePartitionsSpec<Params> {
  readonly name: string;
  readonly operation: ShuffledOperation<Params>;
  readonly params: Params;
  /** Each has a block for each shuffle partition. */
  readonly sides: readonly Layer[];
  /** The first shuffle partition of each of the result's partitions, and then their total. */
  readonly starts: readonly number[];
  readonly workers: number;
}

/** Spreads `count` shuffle partitions over those of the result, some of which are empty if there are too few. */
export function evenStarts(npartitions: number, count: number): number[] {
  return Array.from({ length: npartitions + 1 }, (_, at) => Math.ceil((at * count) / npartitions));
}

export function overShufflePartitions<Params>(spec: ShufflePartitionsSpec<Params>): Layer {
  const { name, operation, params, sides, starts, workers } = spec;
  const size = starts.length - 1;
  if (size < workers && starts[size] > size) {
    // Too few partitions to keep the workers busy, so it pays to copy the results once more.
    const apart = overShufflePartitions({ ...spec, starts: evenStarts(starts[size], starts[size]) });
    const reads = (index: number): Read[] => readsAll(apart, starts[index], starts[index + 1]);
    return taskLayer({ name: "concatenate", size, inputs: [apart], reads, operation: CONCATENATE, params: undefined });
  }
  const partitionsOf = (index: number): number[] =>
    Array.from({ length: starts[index + 1] - starts[index] }, (_, at) => starts[index] + at);
  const piecesOf = (partition: number): Read[][] =>
    sides.map((side, input) =>
      (onlyConcatenates(side) ? readsOf(side, partition) : [{ index: partition }]).map((read) => ({
        ...read,
        input,
      })),
    );
  return taskLayer({
    name,
    size,
    operation,
    params,
    inputs: sides.map((side) => (onlyConcatenates(side) ? side.inputs[0] : side)),
    reads: (index) => partitionsOf(index).flatMap(piecesOf).flat(),
    arg: (index) =>
      partitionsOf(index).map((partition) => ({
        partition,
        counts: piecesOf(partition).map((pieces) => pieces.length),
      })),
  });
}

function onlyConcatenates(layer: Layer): boolean {
  return (
    layer.kind === "tasks" && layer.inputs.length === 1 && layer.steps.every((step) => step.operation === CONCATENATE)
  );
}

/** Adds empty partitions to a layer that has too few. */
export function padded(layer: Layer, size: number): Layer {
  if (layer.size >= size) return layer;
  const reads = (index: number): Read[] => (index < layer.size ? [{ input: 0, index }] : []);
  return taskLayer({ name: "pad", size, inputs: [layer], reads, operation: CONCATENATE, params: undefined });
}
