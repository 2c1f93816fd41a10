import { defineOperation } from "../graph/operation.ts";
import type { NumericType, TypedArray } from "../simd/numeric-types.ts";
import { promote } from "../simd/promotion.ts";
import { apply } from "../simd/term.ts";
import { Axis } from "./axis.ts";
import { allocateBlock, type ShapedBlock } from "./block.ts";
import { astype, mapValues } from "./blockwise.ts";
import { blockCount } from "./chunks.ts";
import { Chunkwise } from "./chunkwise.ts";
import { compress } from "./compress.ts";
import { concatenate } from "./concatenate.ts";
import { filled } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";
import type { Placement } from "./formula.ts";
import { mapLanes } from "./lanes.ts";
import { rechunk } from "./rechunk.ts";
import { inAnyOrder, ravel } from "./reshape.ts";
import { isBefore, searchSorted } from "./search.ts";
import { slice } from "./slice.ts";
import { sort, sortRuns } from "./sort.ts";
import { whenSized } from "./staged.ts";

const DROP_REPEATS = defineOperation<NumericType, Placement>("array-distinct", ({ params, inputs, workspace }) => {
  const sorted = inputs[0] as TypedArray;
  const kept = allocateBlock(params, [sorted.length], workspace);
  let count = 0;
  for (let i = 0; i < sorted.length; i++) if (i === 0 || isBefore(sorted[i - 1], sorted[i])) kept[count++] = sorted[i];
  return { data: kept.subarray(0, count), shape: [count] } satisfies ShapedBlock;
});

const IS_IN = defineOperation<undefined, Placement>("array-isin", ({ arg, inputs, workspace }) => {
  const [values, sorted] = inputs as [TypedArray, TypedArray];
  const block = allocateBlock("bool", arg.box.shape, workspace);
  for (let i = 0; i < values.length; i++)
    block[i] = Number(sorted[searchSorted(sorted, values[i], "left")] === values[i]);
  return block;
});

export const SET_OPERATIONS = [DROP_REPEATS, IS_IN];

/** The distinct values in ascending order. All NaNs count as one. */
export function unique(array: ArrayExpr): ArrayExpr {
  const { dtype } = array;
  const outline = { chunks: [Axis.unknown(blockCount(array.chunks))], dtype };
  if (!array.isSized) return whenSized("unique", [array], outline, ([sized]) => unique(sized));
  const runs = sortRuns(inAnyOrder(array));
  const last = Axis.unknown(runs.chunks[0].count);
  const fewer = mapLanes([runs], { name: "unique", operation: DROP_REPEATS, params: dtype, last });
  if (last.count === 1) return fewer;
  return whenSized("unique", [fewer], { chunks: [last], dtype }, ([sized]) => {
    const sorted = sort(sized);
    const isNew = mapValues("is-new", [slice(sorted, 0, 0, -1), slice(sorted, 0, 1)], ([before, value]) =>
      apply("and", [apply("ne", [before, value]), apply("eq", [before, before])]),
    );
    return compress(sorted, concatenate([filled("is-new", true, "bool", [Axis.even(1)]), isNew]), 0);
  });
}

/** Whether each value is among the candidates, which every task holds whole. */
export function isin(array: ArrayExpr, candidates: ArrayExpr): ArrayExpr {
  const { chunks } = array;
  if (!array.isSized || !candidates.isSized) {
    return whenSized("isin", [array, candidates], { chunks, dtype: "bool" }, ([x, sized]) => isin(x, sized));
  }
  const type = promote(array.dtype, candidates.dtype);
  const inputs = [astype(array, type), rechunk(sort(ravel(astype(candidates, type))), -1)];
  return new Chunkwise(inputs, { name: "isin", chunks, dtype: "bool", operation: IS_IN, params: undefined });
}
