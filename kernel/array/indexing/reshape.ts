// Reshaping moves no value once each block is one stretch of the row-major order, in the old shape and in the new.
import { DaskError } from "../../base/errors.ts";
import type { Layer } from "../../graph/layer.ts";
import type { Expr } from "../../plan/expr.ts";
import { checkShape, formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { blockCount, boxOf, type Chunks, largestBlock, normalizeChunks, shapeOf } from "../plan/chunks.ts";
import { filled } from "../plan/creation.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { expandDims, squeeze } from "./axes.ts";

/** The same blocks under other shapes. */
class Reshape extends ArrayExpr {
  readonly name = "reshape";

  constructor(array: ArrayExpr, chunks: Chunks) {
    super([array], chunks, array.dtype);
  }

  override describe(): string {
    return formatShape(this.shape);
  }

  override get token(): string {
    return this.chunks.map((axis) => axis.token).join(";");
  }

  withInputs([array]: readonly Expr[]): Reshape {
    return new Reshape(array as ArrayExpr, this.chunks);
  }

  lower([input]: readonly Layer[]): Layer {
    return input;
  }
}

/** One length may be -1, for whatever is left. */
export function reshape(array: ArrayExpr, wanted: number | Shape): ArrayExpr {
  const shape = resolveShape([wanted].flat(), array);
  const { dtype } = array;
  if (!array.isSized) {
    const standIn = shape.map((length) => (Number.isNaN(length) ? 1 : length));
    const chunks = normalizeChunks("auto", standIn, dtype).map((axis, at) =>
      Number.isNaN(shape[at]) ? Axis.unknown(blockCount(array.chunks)) : axis,
    );
    return whenSized("reshape", [array], { chunks, dtype }, ([sized]) => reshape(sized, wanted));
  }
  if (array.size === 0) return filled("reshape", 0, dtype, normalizeChunks(-1, shape, dtype));
  const source = squeeze(array);
  const long = shape.filter((length) => length !== 1);
  const groups = pairAxes(source.chunks, long);
  const from = groups.map((group) => inStretches(shapeOf(group.from), group.from));
  const merged = new Reshape(withChunks(source, from.flat()), from.map(flatten));
  const to = groups.map((group, at) => inStretches(group.to, [merged.chunks[at]]));
  const isSame = groups.every((group) => group.from.length === 1 && group.to.length === 1);
  const result = isSame ? source : new Reshape(withChunks(merged, to.map(flatten)), to.flat());
  const added = [...shape.keys()].filter((at) => shape[at] === 1);
  return expandDims(result, added);
}

export function ravel(array: ArrayExpr): ArrayExpr {
  return array.ndim === 1 ? array : reshape(array, -1);
}

/** Makes one axis of `count` neighbours. */
export function mergeAxes(array: ArrayExpr, first: number, count: number): ArrayExpr {
  if (count === 1) return array;
  const merged = array.chunks.slice(first, first + count);
  if (array.isSized) return reshape(array, array.shape.toSpliced(first, count, sizeOf(shapeOf(merged))));
  const chunks = array.chunks.toSpliced(first, count, Axis.unknown(blockCount(merged)));
  return whenSized("reshape", [array], { chunks, dtype: array.dtype }, ([sized]) => mergeAxes(sized, first, count));
}

/** All the values along one axis, block after block, for work to which their order is nothing. */
export function inAnyOrder(array: ArrayExpr): ArrayExpr {
  return array.ndim === 1 ? array : new Reshape(array, [flatten(array.chunks)]);
}

function resolveShape(lengths: Shape, { size, shape }: ArrayExpr): Shape {
  const open = lengths.indexOf(-1);
  const given = checkShape("shape, but for one -1,", open < 0 ? lengths : lengths.with(open, 1));
  const rest = size / sizeOf(given);
  if (Number.isNaN(size) || (open < 0 ? sizeOf(given) === size : Number.isInteger(rest))) {
    return open < 0 ? given : given.with(open, rest);
  }
  throw new DaskError(
    `The ${size} values of shape ${formatShape(shape)} do not make the shape ${formatShape(lengths)}.`,
  );
}

/** Splits both lists of axes into the most groups that have equally many values. No length is 0 or 1. */
function pairAxes(chunks: Chunks, shape: Shape): { from: Axis[]; to: number[] }[] {
  const groups = [];
  for (let [i, j] = [0, 0]; i < chunks.length;) {
    const group = { from: [chunks[i++]], to: [shape[j++]] };
    for (let lead; (lead = sizeOf(shapeOf(group.from)) - sizeOf(group.to)) !== 0;) {
      if (lead < 0) group.from.push(chunks[i++]);
      else group.to.push(shape[j++]);
    }
    groups.push(group);
  }
  return groups;
}

/** Chunks for a shape whose blocks are stretches of its row-major order, no larger than those of `like`. */
function inStretches(shape: Shape, like: Chunks): Chunks {
  if (like.length === shape.length && like.slice(1).every((axis) => axis.count === 1)) return like;
  let capacity = sizeOf(largestBlock(like));
  const reversed = shape.toReversed().map((length) => {
    const axis = Axis.even(length, Math.max(capacity, 1));
    capacity = Math.floor(capacity / length);
    return axis;
  });
  return reversed.reverse();
}

/** An axis with a chunk for each block. */
function flatten(chunks: Chunks): Axis {
  if (chunks.length === 1) return chunks[0];
  const [length, largest] = [sizeOf(shapeOf(chunks)), sizeOf(largestBlock(chunks))];
  const isEven = length > 0 && largest * blockCount(chunks) === length;
  if (isEven) return Axis.even(length, largest);
  return Axis.of(Array.from({ length: blockCount(chunks) }, (_, block) => sizeOf(boxOf(chunks, block).shape)));
}
