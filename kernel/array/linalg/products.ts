// NumPy's products, each in terms of the one matrix product or of a fused sum.
import { checkCount, DaskError } from "../../base/errors.ts";
import { isFloat, itemSize, type NumericType } from "../../values/numeric-types.ts";
import { promote } from "../../values/promotion.ts";
import { checkAxes, formatShape, sizeOf } from "../../values/shape.ts";
import { expandDims, swapaxes, transpose } from "../indexing/axes.ts";
import { ravel, reshape } from "../indexing/reshape.ts";
import { Blockwise } from "../plan/blockwise-expr.ts";
import { astype, elementwise } from "../plan/blockwise.ts";
import { broadcastChunks, shapeOf } from "../plan/chunks.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { reduce } from "../reduce/reductions.ts";
import { matrixProduct, type Operand } from "./matrix-product.ts";

type Axes = number | readonly number[];

export interface TensordotOptions {
  /** The axes of each array to sum over, or how many: the last of the first array and the first of the second. By default, 2. */
  readonly axes?: number | readonly [Axes, Axes];
}

function checkCommon(name: string, a: ArrayExpr, ofA: number, b: ArrayExpr, ofB: number): void {
  const lengths = [a.shape[ofA], b.shape[ofB]];
  if (lengths[0] === lengths[1] || lengths.some(Number.isNaN)) return;
  const shapes = `axis ${ofA} of ${formatShape(a.shape)} and axis ${ofB} of ${formatShape(b.shape)}`;
  throw new DaskError(`${name} sums over ${shapes}, so their lengths must be equal. Is a transpose missing?`);
}

export function matmul(a: ArrayExpr, b: ArrayExpr): ArrayExpr {
  const [left, right] = [a.chunks, b.chunks];
  if (left.length === 0 || right.length === 0) throw new DaskError("matmul takes no scalars. Use mul or dot.");
  const common = Math.max(right.length - 2, 0);
  checkCommon("matmul", a, left.length - 1, b, common);
  const dtype = promote(a.dtype, b.dtype);
  const own = [...left.slice(-2, -1), ...right.slice(common + 1)];
  const chunks = [...broadcastChunks([left.slice(0, -2), right.slice(0, -2)]), ...own];
  if (!a.isSized || !b.isSized) return whenSized("matmul", [a, b], { chunks, dtype }, ([x, y]) => matmul(x, y));
  if (a.size === 0 || b.size === 0) return filled("matmul", 0, dtype, chunks);
  // With a vector, each value is used once, so a fused sum is quicker and needs no blocks.
  const sumOf = (x: ArrayExpr, y: ArrayExpr, axis: number): ArrayExpr =>
    astype(reduce("sum", elementwise("mul", [x, y]), { axis }), dtype);
  if (right.length === 1) return sumOf(a, b, -1);
  if (left.length === 1) return sumOf(expandDims(a, 1), b, -2);
  return astype(matrixProduct(operandOf(a, typeOfWork(dtype)), operandOf(b, typeOfWork(dtype))), dtype);
}

/** Narrow integers wrap alike in a wider type, and a sum of ones in floats is never 0. */
function typeOfWork(type: NumericType): NumericType {
  if (isFloat(type)) return type;
  if (type === "bool") return "float32";
  return itemSize(type) === 8 ? "int64" : "int32";
}

/** A task can read a matrix either way round, so the blocks of a transpose need never be made. */
function operandOf(array: ArrayExpr, type: NumericType): Operand {
  const source = array instanceof Blockwise && array.arrays.length === 1 ? array.arrays[0] : undefined;
  const isFlipped = source?.ndim === array.ndim && swapaxes(source, -2, -1).token === array.token;
  return { array: astype(isFlipped ? source : array, type), isFlipped };
}

export function dot(a: ArrayExpr, b: ArrayExpr): ArrayExpr {
  const [left, right] = [a.chunks.length, b.chunks.length];
  if (left === 0 || right === 0) return elementwise("mul", [a, b]);
  checkCommon("dot", a, left - 1, b, Math.max(right - 2, 0));
  return right <= 2 ? matmul(a, b) : tensordot(a, b, { axes: [-1, -2] });
}

export function outer(a: ArrayExpr, b: ArrayExpr): ArrayExpr {
  return elementwise("mul", [expandDims(ravel(a), 1), ravel(b)]);
}

export function tensordot(a: ArrayExpr, b: ArrayExpr, options: TensordotOptions): ArrayExpr {
  const [ofA, ofB] = summedAxes(a, b, options.axes ?? 2);
  ofA.forEach((axis, at) => checkCommon("tensordot", a, axis, b, ofB[at]));
  const keptOf = (array: ArrayExpr, summed: number[]): number[] =>
    [...array.chunks.keys()].filter((axis) => !summed.includes(axis));
  const [keptA, keptB] = [keptOf(a, ofA), keptOf(b, ofB)];
  const chunks = [...keptA.map((axis) => a.chunks[axis]), ...keptB.map((axis) => b.chunks[axis])];
  if (!a.isSized || !b.isSized) {
    return whenSized("tensordot", [a, b], { chunks, dtype: promote(a.dtype, b.dtype) }, ([x, y]) =>
      tensordot(x, y, options),
    );
  }
  return reshape(matmul(asMatrix(a, keptA, ofA), asMatrix(b, ofB, keptB)), shapeOf(chunks));
}

function asMatrix(array: ArrayExpr, rows: readonly number[], columns: readonly number[]): ArrayExpr {
  const shape = [rows, columns].map((axes) => sizeOf(axes.map((axis) => array.shape[axis])));
  return reshape(transpose(array, [...rows, ...columns]), shape);
}

function summedAxes(a: ArrayExpr, b: ArrayExpr, axes: NonNullable<TensordotOptions["axes"]>): number[][] {
  if (!Array.isArray(axes)) {
    const count = checkCount("axes, unless it is a pair,", axes);
    const first = [...b.chunks.keys()].slice(0, count);
    if (count <= a.chunks.length && count <= b.chunks.length)
      return [first.map((axis) => axis + a.chunks.length - count), first];
    throw new DaskError(
      `tensordot cannot sum over ${count} axes of ${formatShape(a.shape)} and ${formatShape(b.shape)}.`,
    );
  }
  const lists = (axes as readonly Axes[]).map((each) => [each].flat());
  if (lists.length !== 2 || lists[0].length !== lists[1].length) {
    throw new DaskError("The axes of tensordot must be a number, or two lists of the same length.");
  }
  return [checkAxes(lists[0], a.shape), checkAxes(lists[1], b.shape)];
}
