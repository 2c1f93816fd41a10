// Counts by bin: each block's counts are one row of a table, whose columns are then summed.
import { checkCount, DaskError, refuseOptions } from "../../base/errors.ts";
import { eventually, type Steps } from "../../base/eventually.ts";
import { formatCount } from "../../base/sizes.ts";
import { countInBins } from "../../compute/reduce/counts.ts";
import { defineOperation } from "../../graph/operation.ts";
import { largestBlock } from "../../memory/budget.ts";
import type { Stage } from "../../plan/stage.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { formatShape } from "../../values/shape.ts";
import { stack } from "../indexing/concatenate.ts";
import { diff } from "../indexing/neighbours.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import { astype, elementwise } from "../plan/blockwise.ts";
import { rechunk } from "../plan/chunking.ts";
import { blockCount, broadcastChunks } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { linspace } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fromArray } from "../plan/from-array.ts";
import { type Outline, Staged, valuesOf, whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { reduce } from "./reductions.ts";

export interface HistogramOptions<Weights = ArrayExpr> {
  /** How many equal bins, 10 by default, or their edges. The last bin includes its right edge. */
  readonly bins?: number | readonly number[];
  /** What the equal bins cover. By default, from the least value to the greatest. */
  readonly range?: readonly [number, number];
  /** What each value counts for. */
  readonly weights?: Weights;
  /** Whether to scale the counts so that their integral is 1. */
  readonly density?: boolean;
}

export const COUNT_BINS = defineOperation<NumericType, Placement>("array-count", (call) => {
  const [edges, values, weights] = call.inputs as [Float64Array, TypedArray, Float64Array?];
  const counts = allocateBlock("float64", [edges.length - 1], call.workspace);
  return countInBins({ type: call.params, values, weights }, edges, counts);
});

/** A task holds the counts several times over, in a memory of 32-bit addresses. */
export function mostBins(): number {
  return Math.min(Math.floor(largestBlock() / 32), 2 ** 26);
}

export function checkBins(bins: number): number {
  if (bins <= mostBins()) return bins;
  throw new DaskError(
    `${formatCount(bins)} bins are too many: memory-limit has room for ${formatCount(mostBins())}. Use fewer.`,
  );
}

/** Gives values and their weights, if they have any, the same chunks. The weights become float64. */
export function withWeights([values, weights]: readonly ArrayExpr[]): ArrayExpr[] {
  if (!weights) return [values];
  if (String(weights.shape) !== String(values.shape)) {
    throw new DaskError(`The weights have the shape ${formatShape(weights.shape)}, not ${formatShape(values.shape)}.`);
  }
  const common = broadcastChunks([values.chunks, weights.chunks]);
  return [values, astype(weights, "float64")].map((array) => withChunks(array, common));
}

function countBins(name: string, edges: ArrayExpr, arrays: readonly ArrayExpr[]): ArrayExpr {
  const bins = Axis.even(edges.size - 1);
  const dtype = arrays.length > 1 ? "float64" : "int64";
  if (!arrays.every((array) => array.isSized)) {
    return whenSized(name, [edges, ...arrays], { chunks: [bins], dtype }, ([own, ...sized]) =>
      countBins(name, own, sized),
    );
  }
  const paired = withWeights(arrays);
  const chunks = [Axis.even(blockCount(paired[0].chunks), 1), bins];
  const spec = { name, chunks, operation: COUNT_BINS, params: paired[0].dtype };
  const table = new Chunkwise([rechunk(edges, -1), ...paired], { ...spec, dtype: "float64" });
  return astype(reduce("sum", table, { axis: 0 }), dtype);
}

export function histogram(array: ArrayExpr, options: HistogramOptions): [counts: ArrayExpr, edges: ArrayExpr] {
  const { bins = 10, range, weights, density } = options;
  if (Array.isArray(bins)) refuseOptions("histogram", options, ["range"], "a number of bins");
  const edges = Array.isArray(bins)
    ? givenEdges(bins)
    : equalEdges(array, checkBins(checkCount("bins", bins, 1)), range);
  const counts = countBins("histogram", edges, weights ? [array, weights] : [array]);
  if (!density) return [counts, edges];
  return [elementwise("div", [elementwise("div", [counts, diff(edges)]), reduce("sum", counts)]), edges];
}

function givenEdges(edges: readonly number[]): ArrayExpr {
  if (edges.length > 1 && edges.every((edge, at) => edge >= (edges[at - 1] ?? edge)))
    return fromArray(edges, { dtype: "float64" });
  throw new DaskError("The edges of the bins must be two or more numbers in ascending order.");
}

function equalEdges(array: ArrayExpr, bins: number, range: readonly number[] | undefined): ArrayExpr {
  if (range === undefined) {
    const outline = { chunks: [Axis.even(bins + 1)], dtype: "float64" } as const;
    return withEnds("bin-edges", array, outline, (ends) => equalEdges(array, bins, ends ?? [0, 1]));
  }
  const [low, high] = range;
  if (range.length !== 2 || !(low <= high) || !Number.isFinite(high - low)) {
    throw new DaskError(
      `The range of a histogram must be finite and ascending, not ${formatShape(range)}. Give { range }.`,
    );
  }
  const margin = low === high ? 0.5 : 0;
  return linspace(low - margin, high + margin, { num: bins + 1, chunks: -1 });
}

/** Builds an array from the least and the greatest value of another, if it has any. */
function withEnds(name: string, array: ArrayExpr, outline: Outline, build: (ends?: number[]) => ArrayExpr): ArrayExpr {
  if (!array.isSized) return whenSized(name, [array], outline, ([sized]) => withEnds(name, sized, outline, build));
  if (array.size === 0) return build();
  function* fromEnds(ends: ArrayExpr, stage: Stage): Steps<ArrayExpr> {
    return build(Array.from((yield* valuesOf(ends, stage)).data as Float64Array));
  }
  const ends = astype(stack([reduce("min", array), reduce("max", array)]), "float64");
  return new Staged(name, [ends], outline, ([known], stage) => eventually(fromEnds(known, stage)));
}
