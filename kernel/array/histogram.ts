// Counts by bin: each block's counts are one row of a table, whose columns are then summed.
import { checkCount, checkOptions, DaskError } from "../base/errors.ts";
import { eventually, type Steps } from "../base/eventually.ts";
import { defineOperation } from "../graph/operation.ts";
import type { Stage } from "../plan/stage.ts";
import { isFloat } from "../simd/numeric-types.ts";
import { formatShape } from "../values/shape.ts";
import { Axis } from "./axis.ts";
import { allocateBlock } from "./block.ts";
import { astype, elementwise } from "./blockwise.ts";
import { blockCount, broadcastChunks } from "./chunks.ts";
import { Chunkwise } from "./chunkwise.ts";
import { stack } from "./concatenate.ts";
import { linspace } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";
import type { Placement } from "./formula.ts";
import { fromArray } from "./from-array.ts";
import { diff } from "./neighbours.ts";
import { rechunk, withChunks } from "./rechunk.ts";
import { reduce } from "./reductions.ts";
import { searchSorted } from "./search.ts";
import { type Outline, Staged, valuesOf, whenSized } from "./staged.ts";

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

export const COUNT_BINS = defineOperation<undefined, Placement>("array-count", ({ arg, inputs, workspace }) => {
  const [edges, values, weights] = inputs as [Float64Array, Float64Array, Float64Array?];
  const counts = (allocateBlock("float64", arg.box.shape, workspace) as Float64Array).fill(0);
  const last = counts.length - 1;
  const [low, high] = [edges[0], edges[last + 1]];
  const scale = counts.length / (high - low);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!(value >= low && value <= high)) continue;
    // The guess is right for equal bins, but for rounding.
    let bin = Math.min(((value - low) * scale) | 0, last);
    if (!(value >= edges[bin] && value < edges[bin + 1])) bin = Math.min(searchSorted(edges, value, "right") - 1, last);
    counts[bin] += weights ? weights[i] : 1;
  }
  return counts;
});

function countBins(name: string, edges: ArrayExpr, arrays: readonly ArrayExpr[]): ArrayExpr {
  const [values, weights = values] = arrays;
  const bins = Axis.even(edges.size - 1);
  const dtype = arrays.length > 1 ? "float64" : "int64";
  if (!values.isSized || !weights.isSized) {
    return whenSized(name, [edges, ...arrays], { chunks: [bins], dtype }, ([own, ...sized]) =>
      countBins(name, own, sized),
    );
  }
  if (String(weights.shape) !== String(values.shape)) {
    throw new DaskError(`The weights have the shape ${formatShape(weights.shape)}, not ${formatShape(values.shape)}.`);
  }
  const common = broadcastChunks([values.chunks, weights.chunks]);
  const inputs = [rechunk(edges, -1), ...arrays.map((array) => withChunks(astype(array, "float64"), common))];
  const chunks = [Axis.even(blockCount(common), 1), bins];
  const table = new Chunkwise(inputs, { name, chunks, dtype: "float64", operation: COUNT_BINS, params: undefined });
  return astype(reduce("sum", table, { axis: 0 }), dtype);
}

export function histogram(array: ArrayExpr, options: HistogramOptions): [counts: ArrayExpr, edges: ArrayExpr] {
  checkOptions("histogram", options, ["bins", "range", "weights", "density"]);
  const { bins = 10, range, weights, density } = options;
  const edges = Array.isArray(bins) ? givenEdges(bins) : equalEdges(array, checkCount("bins", bins, 1), range);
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

/** How often each of 0, 1, 2 and so on occurs. */
export function bincount(array: ArrayExpr, options: { weights?: ArrayExpr; minlength?: number }): ArrayExpr {
  checkOptions("bincount", options, ["weights", "minlength"]);
  const { weights, minlength = 0 } = options;
  checkCount("minlength", minlength);
  if (array.ndim !== 1 || isFloat(array.dtype)) {
    throw new DaskError(
      `bincount needs one axis of integers, not ${array.dtype} of shape ${formatShape(array.shape)}.`,
    );
  }
  const chunks = [Axis.unknown(1)];
  const edges = withEnds("bin-edges", array, { chunks, dtype: "float64" }, ([least, greatest] = [0, -1]) => {
    if (least < 0) throw new DaskError(`bincount cannot count the negative value ${least}.`);
    const bins = Math.max(greatest + 1, minlength);
    return linspace(0, bins, { num: bins + 1, chunks: -1 });
  });
  const inputs = weights ? [edges, array, weights] : [edges, array];
  const outline = { chunks, dtype: weights ? "float64" : "int64" } as const;
  return whenSized("bincount", inputs, outline, ([own, ...sized]) => countBins("bincount", own, sized));
}
