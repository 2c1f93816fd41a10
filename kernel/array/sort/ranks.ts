// The values that have given ranks in lanes too long for one task.
import type { Steps } from "../../base/eventually.ts";
import type { Stage } from "../../plan/stage.ts";
import { isFloat, type TypedArray } from "../../values/numeric-types.ts";
import { rangeOf } from "../../values/promotion.ts";
import { compress } from "../indexing/compress.ts";
import { stack } from "../indexing/concatenate.ts";
import { ravel } from "../indexing/reshape.ts";
import { indexAxis } from "../indexing/slice.ts";
import { take } from "../indexing/take.ts";
import { astype, elementwise } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fromArray } from "../plan/from-array.ts";
import { valuesOf } from "../plan/staged.ts";
import { reduce } from "../reduce/reductions.ts";
import { searchSorted, type Value } from "./search.ts";
import { sort } from "./sort.ts";

const SAMPLES = 2 ** 15;

/** The share of the sample that is kept on each side of a rank: over five standard errors. */
const MARGIN = 0.015;

export function* numbersOf(array: ArrayExpr, stage: Stage): Steps<number[]> {
  return Array.from((yield* valuesOf(astype(array, "float64"), stage)).data as Float64Array);
}

/** Only the sorted blocks that have the ranks are ever merged. Ranks count on from lane to lane. */
export function* bySorting(lanes: ArrayExpr, ranks: readonly number[], stage: Stage): Steps<TypedArray> {
  return (yield* valuesOf(take(ravel(sort(lanes)), fromArray(ranks), 0), stage)).data;
}

/**
 * Sorts only the values that a sample puts near the ranks, unless counting shows that the sample misled.
 * @param count How many values of the one lane are not NaN.
 */
export function* bySampling(lane: ArrayExpr, count: number, ranks: readonly number[], stage: Stage): Steps<TypedArray> {
  const drawn = yield* valuesOf(sort(indexAxis(lane, 0, { step: Math.ceil(lane.size / SAMPLES) })), stage);
  const sample = drawn.data.subarray(0, searchSorted(drawn.data, NaN, "left"));
  const [least, greatest] = isFloat(lane.dtype) ? [-Infinity, Infinity] : rangeOf(lane.dtype);
  const near = (rank: number): number[] =>
    [-MARGIN, MARGIN].map((side) => Math.floor((rank / count + side) * sample.length));
  const bounds = ranks.map(near).map(([low, high]) => [sample[low] ?? least, sample[high] ?? greatest]);

  const isWithin = ([low, high]: readonly Value[]): ArrayExpr =>
    elementwise("and", [elementwise("ge", [lane, low]), elementwise("le", [lane, high])]);
  const isKept = bounds.map(isWithin).reduce((a, b) => elementwise("or", [a, b]));
  const sums = bounds.flatMap((pair) => {
    const isBelow = elementwise("lt", [lane, pair[0]]);
    return [isBelow, isWithin(pair), elementwise("and", [isBelow, isKept])].map((mask) => reduce("sum", mask));
  });
  const counts = yield* numbersOf(stack(sums), stage);
  const keptRanks = ranks.map((rank, at) => {
    const [below, within, keptBelow] = counts.slice(3 * at);
    return rank >= below && rank < below + within ? rank - below + keptBelow : NaN;
  });
  if (keptRanks.includes(NaN)) return yield* bySorting(lane, ranks, stage);
  return yield* bySorting(compress(lane, isKept, 0), keptRanks, stage);
}
