// A sample sort. The shuffle keeps the order of the rows that it brings together, so the whole is stable.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { areAllEqual, mapThrough } from "../../../compute/select/rows.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { isIdentity, locateRows, sortedRows } from "../../../compute/sort/sort.ts";
import type { Layer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { hold } from "../../../plan/hold.ts";
import { type Routing, shuffle } from "../../../plan/shuffle.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import { emitAll, emitRows } from "../emit.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { type Route, scatter } from "../shuffle/scatter.ts";
import {
  collect,
  defineShuffledOperation,
  evenStarts,
  gathered,
  overShufflePartitions,
} from "../shuffle/shuffle-partitions.ts";
import { estimateBytes, shufflePartitionsEach } from "../shuffle/sizes.ts";
import { quantiles, type Ranges, rangesAt, type SortSpec } from "./ranges.ts";

/** Rows that are nearly in order go on in the batches that they came in, uncopied, if those are this long. */
const SHORTEST_PIECE = 8192;
const TRIED_ROWS = 16;

export const SCATTER_BY_RANGE = defineOperation<SortSpec & Ranges, Routing>("frame.scatter-by-range", (call) => {
  const { params, arg, inputs } = call;
  const route: Route = (batch, allocate) => rangesOf(pickColumns(batch, params.keys), params, allocate);
  const isInOneRange = (batch: Batch): boolean => {
    if (batch.length < SHORTEST_PIECE) return false;
    const rows = Int32Array.from({ length: TRIED_ROWS }, (_, at) => (at * (batch.length - 1)) / (TRIED_ROWS - 1));
    return areAllEqual(rangesOf(takeRows(pickColumns(batch, params.keys), rows), params));
  };
  return scatter(inputs[0] as Partition, params.types, arg, route, isInOneRange);
});

function rangesOf(keys: Batch, { cuts, byPlace, ascending }: SortSpec & Ranges, allocate?: Allocate): Int32Array {
  return mapThrough(locateRows(keys, cuts, ascending, allocate), byPlace);
}

export const SORT_RANGE = defineShuffledOperation<SortSpec & Pick<Ranges, "isTied">>(
  "frame.sort-range",
  ({ types, keys, ascending, isTied }, [rows], range) => {
    if (isTied[range]) return rows;
    return new Stream((sink) => {
      using buffer = new BatchBuffer(types);
      using arena = new Arena();
      const all = collect(rows, buffer);
      const order = sortedRows(pickColumns(all, keys), ascending, arena.allocate);
      if (isIdentity(order)) emitAll(all, sink);
      else emitRows(all, order, sink);
    });
  },
);

/** Sorts each partition by itself, in memory. */
export function sortEach(input: Layer, spec: SortSpec, { workers }: Stage): Layer {
  const step = { name: "sort", operation: SORT_RANGE, params: { ...spec, isTied: [] } };
  return overShufflePartitions({ ...step, sides: [input], starts: evenStarts(input.size, input.size), workers });
}

export interface Sorted {
  readonly layer: Layer;
  /**
   * The keys at which the second and later partitions begin: each has the rows from its border up to, and without, the
   * next. It has no rows for a draft, or if none were sampled, when all rows are in the last partition.
   */
  readonly borders: Batch;
}

/** @param partitions How many are wanted, or their `borders`. Equal keys are never parted. */
export function sortLayer(input: Layer, spec: SortSpec, partitions: number | Batch, stage: Stage): Eventually<Sorted> {
  const given = typeof partitions === "number" ? undefined : partitions;
  const npartitions = given ? given.length + 1 : (partitions as number);
  const none = concatBatches(
    [],
    spec.keys.map((at) => spec.types[at]),
  );
  const sorted = (rows: Layer, ranges: Ranges, starts: readonly number[]): Layer => {
    const size = starts[npartitions];
    const scattering = { name: "sort", input: rows, size, operation: SCATTER_BY_RANGE, params: { ...spec, ...ranges } };
    const sides = [size === 1 ? gathered(rows) : shuffle(scattering)];
    const params = { ...spec, isTied: ranges.isTied };
    return overShufflePartitions({
      name: "sort",
      operation: SORT_RANGE,
      params,
      sides,
      starts,
      workers: stage.workers,
    });
  };
  if (stage.isDraft)
    return { layer: sorted(input, rangesAt(none, []), evenStarts(npartitions, npartitions)), borders: none };

  return andThen(hold(input, stage), (held) => {
    const each = shufflePartitionsEach(estimateBytes(held, spec.types), npartitions);
    const count = each * npartitions;
    return andThen(count === 1 ? none : quantiles(held, spec, count, stage), (cuts) => {
      const picked = Int32Array.from({ length: cuts.length / each }, (_, at) => (at + 1) * each - 1);
      const borders = given ?? takeRows(cuts, picked);
      const ranges = rangesAt(given ? concatBatches([cuts, given]) : cuts, spec.ascending);
      const firsts =
        borders.length > 0 ? [0, ...rangesOf(borders, { ...spec, ...ranges })] : new Array<number>(npartitions).fill(0);
      return { layer: sorted(held, ranges, [...firsts, ranges.isTied.length]), borders };
    });
  });
}
