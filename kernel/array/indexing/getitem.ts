// Indexing as in NumPy: slices first, as one view, and then the arrays of integers or bools.
import { DaskError } from "../../base/errors.ts";
import { defineOperation } from "../../graph/operation.ts";
import { isInteger } from "../../values/promotion.ts";
import { formatShape } from "../../values/shape.ts";
import { astype, elementwise } from "../plan/blockwise.ts";
import { broadcastChunks } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { fromArray, FromValues, type NestedValues } from "../plan/from-array.ts";
import { whenSized } from "../plan/staged.ts";
import { describeValue } from "../plan/user-block.ts";
import type { Placement } from "../tiling/expression.ts";
import { transpose } from "./axes.ts";
import { compress, truePositions } from "./compress.ts";
import { mergeAxes, ravel } from "./reshape.ts";
import { type BasicIndex, basicIndex, outOfBounds, parseSlice, WHOLE } from "./slice.ts";
import { take } from "./take.ts";

export type Index = number | bigint | string | null | ArrayExpr | Exclude<NestedValues, boolean>;

const ELLIPSIS = "...";

type Parsed = BasicIndex | ArrayExpr | typeof ELLIPSIS;

/** An array of indices, and the axis that it picks from. */
interface Pick {
  readonly axis: number;
  readonly indices: ArrayExpr;
}

export function getitem(array: ArrayExpr, given: readonly Index[]): ArrayExpr {
  const parsed = given.map(parse);
  const indices = expandIndices(parsed, array);
  const basic = indices.flatMap((index) =>
    index instanceof ArrayExpr ? Array<BasicIndex>(axesTaken(index)).fill(WHOLE) : [index],
  );
  let result = basicIndex(array, basic);
  const picks: Pick[] = [];
  let axis = 0;
  for (const index of indices) {
    if (index instanceof ArrayExpr) {
      if (index.dtype === "bool") result = flattenUnder(result, index, axis);
      picks.push({ axis, indices: index.dtype === "bool" ? ravel(index) : index });
      checkKnownIndices(index, axis, result.shape[axis]);
    }
    if (typeof index !== "number") axis++;
  }
  return picks.length === 0 ? result : pickFrom(result, picks, areAdjacent(parsed));
}

function parse(index: Index): Parsed {
  if (index === null || index === ELLIPSIS) return index;
  if (typeof index === "string") return parseSlice(index);
  if (typeof index === "bigint" || Number.isInteger(index)) return Number(index);
  const array = typeof index !== "object" ? undefined : index instanceof ArrayExpr ? index : fromArray(index);
  if (array && (array.dtype === "bool" ? array.ndim > 0 : isInteger(array.dtype) || array.size === 0)) return array;
  const found = array ? `${array.dtype} of shape ${formatShape(array.shape)}` : describeValue(index);
  throw new DaskError(
    `An index is an integer, a slice such as "1:8:2", "...", null, or a list or array of integers or bools, not ${found}.`,
  );
}

function axesTaken(index: Parsed): number {
  if (index === null || index === ELLIPSIS) return 0;
  return index instanceof ArrayExpr && index.dtype === "bool" ? index.ndim : 1;
}

/** Writes whole slices for the axes that are left out. */
function expandIndices(parsed: readonly Parsed[], { ndim, shape }: ArrayExpr): (BasicIndex | ArrayExpr)[] {
  const taken = parsed.reduce((count: number, index) => count + axesTaken(index), 0);
  if (taken > ndim) throw new DaskError(`There are indices for ${taken} axes, but the shape is ${formatShape(shape)}.`);
  if (parsed.indexOf(ELLIPSIS) !== parsed.lastIndexOf(ELLIPSIS)) throw new DaskError('Only one index may be "...".');
  const complete: readonly Parsed[] = parsed.includes(ELLIPSIS) ? parsed : [...parsed, ELLIPSIS];
  return complete.flatMap((index) => (index === ELLIPSIS ? Array<BasicIndex>(ndim - taken).fill(WHOLE) : [index]));
}

/** NumPy leaves the picked axes in place only if nothing parts the arrays and integers among the indices. */
function areAdjacent(parsed: readonly Parsed[]): boolean {
  const places = [...parsed.keys()].filter((at) => parsed[at] instanceof ArrayExpr || typeof parsed[at] === "number");
  return places.every((place, at) => place === places[0] + at);
}

/** Makes one axis of those that a mask covers. */
function flattenUnder(array: ArrayExpr, mask: ArrayExpr, axis: number): ArrayExpr {
  const covered = array.shape.slice(axis, axis + mask.ndim);
  if (covered.some((length, at) => Math.abs(length - mask.shape[at]) > 0)) {
    throw new DaskError(`A mask of shape ${formatShape(mask.shape)} does not fit axes of ${formatShape(covered)}.`);
  }
  return mergeAxes(array, axis, mask.ndim);
}

function checkKnownIndices(indices: ArrayExpr, axis: number, length: number): void {
  if (indices instanceof FromValues && indices.dtype !== "bool") checkBounds(indices.values.data, axis, length);
}

function checkBounds(indices: Iterable<number | bigint>, axis: number, length: number): void {
  for (const index of indices) if (index < -length || index >= length) throw outOfBounds(index, axis, length);
}

export const WRAP_INDICES = defineOperation<{ axis: number; length: number }, Placement>(
  "array-wrap-indices",
  ({ params: { axis, length }, inputs }) => {
    const indices = inputs[0] as Float64Array;
    checkBounds(indices, axis, length);
    return indices.map((index) => (index < 0 ? index + length : index));
  },
);

function pickFrom(array: ArrayExpr, picks: readonly Pick[], isInPlace: boolean): ArrayExpr {
  const axes = picks.map(({ axis }) => axis);
  const first = isInPlace ? axes[0] : 0;
  const others = [...array.shape.keys()].filter((axis) => !axes.includes(axis));
  const source = isInPlace ? array : transpose(array, [...axes, ...others]);
  const lists = picks.map(({ indices }) => indices);
  if (lists.length > 1) return pickPoints(source, lists.map(asIntegers), first);
  const isLazyMask = lists[0].dtype === "bool" && !(lists[0] instanceof FromValues);
  return isLazyMask ? compress(source, lists[0], first) : take(source, asIntegers(lists[0]), first);
}

function asIntegers(indices: ArrayExpr): ArrayExpr {
  if (indices.dtype !== "bool") return indices;
  if (!(indices instanceof FromValues)) return truePositions(indices);
  const { data } = indices.values;
  return fromArray(Uint32Array.from(data.keys()).filter((position) => data[position] !== 0));
}

/** The lists are broadcast together, and each point of them names one position in the axes from `first` on. */
function pickPoints(array: ArrayExpr, lists: readonly ArrayExpr[], first: number): ArrayExpr {
  if (![array, ...lists].every((each) => each.isSized)) {
    const chunks = array.chunks.toSpliced(first, lists.length, ...broadcastChunks(lists.map((list) => list.chunks)));
    const outline = { chunks, dtype: array.dtype };
    return whenSized("getitem", [array, ...lists], outline, ([x, ...sized]) => pickPoints(x, sized, first));
  }
  const wrapped = lists.map((list, at): ArrayExpr => {
    const params = { axis: first + at, length: array.shape[first + at] };
    const spec = { name: "indices", chunks: list.chunks, operation: WRAP_INDICES, params };
    return new Chunkwise([astype(list, "float64")], { ...spec, dtype: "float64" });
  });
  const flat = wrapped.reduce((outer, list, at) =>
    elementwise("add", [elementwise("mul", [outer, array.shape[first + at]]), list]),
  );
  return take(mergeAxes(array, first, lists.length), astype(flat, "int64"), first);
}
