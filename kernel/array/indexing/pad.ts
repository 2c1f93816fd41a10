import { checkCount, DaskError, refuseOptions } from "../../base/errors.ts";
import type { Scalar } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { Axis } from "../plan/axis.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fromArray } from "../plan/from-array.ts";
import { whenSized } from "../plan/staged.ts";
import { broadcastTo } from "./axes.ts";
import { concatenate } from "./concatenate.ts";
import { flip, slice } from "./slice.ts";
import { take } from "./take.ts";

type Pair = readonly [before: number, after: number];

/** One width for every side, a pair for every axis, or a pair for each. */
export type PadWidth = number | Pair | readonly Pair[];

const modulo = (position: number, period: number): number => ((position % period) + period) % period;
const folded = (position: number, period: number, top: number): number =>
  Math.min(modulo(position, period), top - modulo(position, period));

/** Where a position beyond an axis takes its value from. */
const SOURCES = {
  edge: (position: number, length: number) => Math.min(Math.max(position, 0), length - 1),
  wrap: modulo,
  symmetric: (position: number, length: number) => folded(position, 2 * length, 2 * length - 1),
  reflect: (position: number, length: number) => folded(position, 2 * length - 2 || 1, 2 * length - 2),
};

export type PadMode = keyof typeof SOURCES;

export interface PadOptions {
  /** As in NumPy. By default, `"constant"`. */
  readonly mode?: PadMode | "constant";
  /** By default, 0. */
  readonly constantValues?: Scalar;
}

export function pad(array: ArrayExpr, width: PadWidth, options: PadOptions = {}): ArrayExpr {
  const { mode = "constant", constantValues = 0 } = options;
  if (mode !== "constant") refuseOptions("pad", options, ["constantValues"], 'the mode "constant"');
  const filler = mode === "constant" ? constantValues : mode;
  return pairsOf(width, array.ndim).reduce((padded, pair, axis) => padAxis(padded, axis, pair, filler), array);
}

function pairsOf(width: PadWidth, ndim: number): readonly Pair[] {
  const given: readonly unknown[] = Array.isArray(width) ? width : [width, width];
  const pairs = (Array.isArray(given[0]) ? given : Array(ndim).fill(given)) as readonly Pair[];
  if (pairs.length !== ndim || pairs.some((pair) => pair.length !== 2)) {
    throw new DaskError(`pad needs a width, a pair [before, after], or a pair for each of the ${ndim} axes.`);
  }
  return pairs.map(([before, after]) => [checkCount("A width", before), checkCount("A width", after)]);
}

/** A margin that is narrower than its axis is one slice of it, or one position repeated. */
function stretchOf(array: ArrayExpr, axis: number, from: number, to: number, width: number): ArrayExpr {
  const stretch = slice(array, axis, Math.min(from, to), Math.max(from, to) + 1);
  if (from === to) return broadcastTo(stretch, array.shape.with(axis, width));
  return from < to ? stretch : flip(stretch, axis);
}

export function padAxis(array: ArrayExpr, axis: number, [before, after]: Pair, filler: PadMode | Scalar): ArrayExpr {
  if (before + after === 0) return array;
  const { length, count, isKnown } = array.chunks[axis];
  const { dtype } = array;
  if (!array.isSized) {
    const padded = isKnown ? Axis.inParts(before + length + after, count) : array.chunks[axis];
    const outline = { chunks: array.chunks.with(axis, padded), dtype };
    return whenSized("pad", [array], outline, ([sized]) => padAxis(sized, axis, [before, after], filler));
  }
  const side = (first: number, width: number): ArrayExpr => {
    if (isScalar(filler)) {
      const cut = Axis.even(width, Math.max(array.chunks[axis].largest, 1));
      return filled("pad", filler, dtype, array.chunks.with(axis, cut));
    }
    if (length === 0) throw new DaskError(`Axis ${axis} is empty, so it can be padded only with a constant.`);
    const sourceOf = (i: number): number => SOURCES[filler](first + i, length);
    if (width > 0 && width < length) return stretchOf(array, axis, sourceOf(0), sourceOf(width - 1), width);
    return take(array, fromArray(Array.from({ length: width }, (_, i) => sourceOf(i))), axis);
  };
  return concatenate([side(-before, before), array, side(length, after)], axis);
}
