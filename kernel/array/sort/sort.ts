// Lanes that fit a task are sorted there. Longer ones are sorted in runs, which are cut at sampled values and merged.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { eventually, type Steps, wait } from "../../base/eventually.ts";
import { sortLanes } from "../../compute/sort/sort-values.ts";
import { heldLayer, type Layer, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Buckets, type Stream } from "../../graph/stream.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { checkAxis } from "../../values/shape.ts";
import { moveaxis } from "../indexing/axes.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { reshape } from "../indexing/reshape.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { FromBlocks } from "../plan/from-blocks.ts";
import { blocksOf, layerOf, Staged, whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { laneLength, longestLane, mapLanes, withAxis } from "./lanes.ts";
import { isBefore, searchSorted, type Value } from "./search.ts";

/** A value of a run. Its place sets it apart from equal ones, so that those too are spread over the tasks. */
interface Sample {
  readonly value: Value;
  readonly run: number;
  readonly position: number;
}

/** With this many samples of a run for each run that there is, no merged block is half as large again as a run. */
const OVERSAMPLING = 2;
const MOST_SAMPLES = 1024;

const SORT_LANES = defineOperation<NumericType, Placement>("array-sort", ({ params, arg, inputs, workspace }) => {
  const block = allocateBlock(params, arg.box.shape, workspace);
  sortLanes(inputs[0] as TypedArray, params, laneLength(arg), block);
  return block;
});

const SAMPLE_RUN = defineOperation<number, number>("sort-sample", ({ params: step, arg: run, inputs }) => {
  const values = inputs[0] as TypedArray;
  const sample = (_: unknown, i: number): Sample => ({ value: values[i * step], run, position: i * step });
  return Array.from({ length: Math.ceil(values.length / step) }, sample);
});

/** Where a run is cut, with both of its ends. */
function cutsOf(values: TypedArray, run: number, splitters: readonly Sample[]): number[] {
  const cutAt = (sample: Sample): number =>
    sample.run === run ? sample.position : searchSorted(values, sample.value, run < sample.run ? "right" : "left");
  return [0, ...splitters.map(cutAt), values.length];
}

const FIND_CUTS = defineOperation<readonly Sample[], number>("sort-cuts", ({ params, arg, inputs }) =>
  cutsOf(inputs[0] as TypedArray, arg, params),
);

const CUT_RUN = defineOperation<undefined, readonly number[]>("sort-split", ({ arg: cuts, inputs }) => {
  return new Buckets<TypedArray>(cuts.length - 1, (put) => {
    for (let at = 1; at < cuts.length; at++) put(at - 1, (inputs[0] as TypedArray).subarray(cuts[at - 1], cuts[at]));
  });
});

const MERGE_RUNS = defineOperation<NumericType, number>("sort-merge", ({ params, arg, inputs, workspace }) => {
  const block = allocateBlock(params, [arg], workspace);
  let written = 0;
  for (const parts of inputs as Stream<TypedArray>[]) {
    void parts.drain((part) => {
      copyBytes(bytesOf(block), written, part);
      written += part.byteLength;
      return true;
    });
  }
  sortLanes(block, params, block.length, block);
  return block;
});

/** In ascending order, with NaN last. */
export function sort(array: ArrayExpr, along = -1): ArrayExpr {
  const axis = checkAxis(along, array.shape);
  if (!array.isSized) return whenSized("sort", [array], array, ([sized]) => sort(sized, axis));
  if (array.size === 0) return array;
  const runs = sortRuns(moveaxis(array, axis, -1));
  if (runs.chunks[runs.ndim - 1].count === 1) return moveaxis(runs, -1, axis);
  return moveaxis(
    new Staged("sort", [runs], runs, ([sorted], stage) => eventually(mergeLanes(sorted, stage))),
    -1,
    axis,
  );
}

/** Sorts each chunk of each lane. A lane that has several chunks has its blocks to itself. */
function sortRuns(array: ArrayExpr): ArrayExpr {
  const cut = withAxis(array, array.ndim - 1, Axis.even(array.shape[array.ndim - 1], longestLane()));
  return mapLanes([cut], { name: "sort", operation: SORT_LANES, params: array.dtype });
}

function* mergeLanes(array: ArrayExpr, stage: Stage): Steps<ArrayExpr> {
  const { blocks } = yield* wait(hold(yield* layerOf(array, stage), stage));
  const { count, largest } = array.chunks[array.ndim - 1];
  const lanes: ArrayExpr[] = [];
  for (let first = 0; first < blocks.length; first += count) {
    lanes.push(yield* mergeLane(heldLayer("sort", blocks.slice(first, first + count)), largest, array.dtype, stage));
  }
  return reshape(concatenate(lanes), array.shape);
}

function* mergeLane(runs: Layer, runLength: number, dtype: NumericType, stage: Stage): Steps<ArrayExpr> {
  const { size } = runs;
  const overRuns = { size, inputs: [runs], arg: (run: number) => run };
  const step = Math.ceil(runLength / Math.min(OVERSAMPLING * size, MOST_SAMPLES));
  const sampled = taskLayer({ ...overRuns, name: "sort-sample", operation: SAMPLE_RUN, params: step });
  // The samples come in the order of their places, which a stable sort keeps among equal values.
  const samples = (yield* blocksOf<Sample[]>(sampled, stage)).flat();
  samples.sort((a, b) => Number(isBefore(b.value, a.value)) - Number(isBefore(a.value, b.value)));
  const splitters = Array.from(
    { length: size - 1 },
    (_, at) => samples[Math.floor(((at + 1) * samples.length) / size)],
  );

  const found = taskLayer({ ...overRuns, name: "sort-cuts", operation: FIND_CUTS, params: splitters });
  const cuts = yield* blocksOf<number[]>(found, stage);
  const sizes = cuts.map((_, block) => cuts.reduce((total, own) => total + own[block + 1] - own[block], 0));
  const split = taskLayer({
    ...overRuns,
    name: "sort-split",
    operation: CUT_RUN,
    params: undefined,
    arg: (run) => cuts[run],
  });
  const merged = taskLayer({
    name: "sort-merge",
    size,
    inputs: [split],
    reads: (bucket) => readsAll(split).map((read) => ({ ...read, bucket })),
    operation: MERGE_RUNS,
    params: dtype,
    arg: (block) => sizes[block],
  });
  return new FromBlocks(merged, [Axis.of(sizes)], dtype);
}
