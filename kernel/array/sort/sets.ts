import { DaskError } from "../../base/errors.ts";
import { formatCount } from "../../base/sizes.ts";
import { apply } from "../../compute/elementwise/ir.ts";
import { markMembers } from "../../compute/hash/members.ts";
import { sortedDistinct } from "../../compute/sort/sort-values.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { promote } from "../../values/promotion.ts";
import { compress } from "../indexing/compress.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { inAnyOrder } from "../indexing/reshape.ts";
import { slice } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock, type ShapedBlock } from "../plan/block.ts";
import { astype, mapValues } from "../plan/blockwise.ts";
import { rechunk } from "../plan/chunking.ts";
import { blockCount } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { longestLane, mapLanes } from "./lanes.ts";
import { sort } from "./sort.ts";

const DISTINCT = defineOperation<NumericType, Placement>("array-distinct", ({ params, inputs, workspace }) => {
  const data = sortedDistinct(inputs[0] as TypedArray, params, (type, length) =>
    allocateBlock(type, [length], workspace),
  );
  return { data, shape: [data.length] } satisfies ShapedBlock;
});

/** Every task reads them all. */
const MOST_CANDIDATES = 80_000_000;

const IS_IN = defineOperation<NumericType, Placement>("array-isin", ({ params, arg, inputs, workspace }) => {
  const [values, candidates] = inputs as [TypedArray, TypedArray];
  const found = allocateBlock("bool", arg.box.shape, workspace) as Uint8Array;
  markMembers(params, values, candidates, found);
  return found;
});

/** The distinct values in ascending order. All NaNs count as one. */
export function unique(array: ArrayExpr): ArrayExpr {
  const { dtype } = array;
  const outline = { chunks: [Axis.unknown(blockCount(array.chunks))], dtype };
  if (!array.isSized) return whenSized("unique", [array], outline, ([sized]) => unique(sized));
  const flat = inAnyOrder(array);
  const runs = withChunks(flat, [Axis.even(flat.size, longestLane())]);
  const last = Axis.unknown(runs.chunks[0].count);
  const fewer = mapLanes([runs], { name: "unique", operation: DISTINCT, params: dtype, last });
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
  if (candidates.size === 0) return filled("isin", false, "bool", chunks);
  if (candidates.size > MOST_CANDIDATES) {
    throw new DaskError(`isin takes at most ${formatCount(MOST_CANDIDATES)} candidates. Use unique, or merge frames.`);
  }
  const type = promote(array.dtype, candidates.dtype);
  const inputs = [astype(array, type), rechunk(inAnyOrder(astype(candidates, type)), -1)];
  return new Chunkwise(inputs, { name: "isin", chunks, dtype: "bool", operation: IS_IN, params: type });
}
