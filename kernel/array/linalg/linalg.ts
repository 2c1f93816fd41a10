// Decompositions and solutions. As in NumPy, the work is in float64, and float32 matrices give float32 results.
import { DaskError } from "../../base/errors.ts";
import { apply } from "../../compute/elementwise/ir.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { formatShape } from "../../values/shape.ts";
import { expandDims, squeeze, transpose } from "../indexing/axes.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { slice } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { astype, elementwise, mapValues } from "../plan/blockwise.ts";
import { checkRange } from "../plan/checks.ts";
import type { Chunks } from "../plan/chunks.ts";
import { filled } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { eye } from "../plan/eye.ts";
import { whenSized } from "../plan/staged.ts";
import { reduce } from "../reduce/reductions.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { choleskyInPanels, solveInPanels } from "./panels.ts";
import { matmul } from "./products.ts";
import { decomposeTall, factorTall } from "./tall.ts";

export interface CholeskyOptions {
  /** Whether to give the lower factor, from the lower triangle. By default it is the upper, as in Dask and SciPy. */
  readonly lower?: boolean;
}

export interface LstsqOptions {
  /** Singular values up to this fraction of the largest count as 0. By default, machine precision times the longer side. */
  readonly rcond?: number;
}

function typeOfResult(...arrays: ArrayExpr[]): NumericType {
  return arrays.every((array) => array.dtype === "float32") ? "float32" : "float64";
}

function checkMatrix(name: string, matrix: ArrayExpr, kind: "matrix" | "square matrix"): void {
  const { shape } = matrix;
  if (shape.length === 2 && (kind === "matrix" || shape[0] === shape[1] || !matrix.isSized)) return;
  throw new DaskError(`${name} takes a ${kind}, not an array of shape ${formatShape(shape)}.`);
}

function checkSides(name: string, matrix: ArrayExpr, sides: ArrayExpr): void {
  const { shape } = sides;
  const hasRows = shape[0] === matrix.shape[0] || !matrix.isSized || !sides.isSized;
  if ((shape.length === 1 || shape.length === 2) && hasRows) return;
  throw new DaskError(
    `${name} needs a vector or matrix of ${matrix.shape[0]} rows on the right, not ${formatShape(shape)}.`,
  );
}

/** Gives arrays of the promised chunks, or at least shapes, from what `build` makes of the sized inputs in float64. */
function results(
  name: string,
  arrays: readonly ArrayExpr[],
  promised: readonly Chunks[],
  build: (arrays: ArrayExpr[]) => ArrayExpr[],
): ArrayExpr[] {
  const dtype = typeOfResult(...arrays);
  const ofSized = (sized: readonly ArrayExpr[]): ArrayExpr[] =>
    build(sized.map((array) => astype(array, "float64"))).map((result) => astype(result, dtype));
  if (arrays.every((array) => array.isSized)) return ofSized(arrays);
  return promised.map((chunks, at) => whenSized(name, arrays, { chunks, dtype }, (sized) => ofSized(sized)[at]));
}

/** The axis of the singular values. */
function shorterSide({ shape }: ArrayExpr): Axis {
  return shape.some(Number.isNaN) ? Axis.unknown(1) : Axis.even(Math.min(...shape));
}

function zeros(name: string, chunks: Chunks): ArrayExpr {
  return filled(name, 0, "float64", chunks);
}

export function qr(matrix: ArrayExpr): ArrayExpr[] {
  checkMatrix("qr", matrix, "matrix");
  const chunksOf = (a: ArrayExpr): Chunks[] => [
    [a.chunks[0], shorterSide(a)],
    [shorterSide(a), a.chunks[1]],
  ];
  return results("qr", [matrix], chunksOf(matrix), ([a]) => {
    if (a.size === 0) return chunksOf(a).map((chunks) => zeros("qr", chunks));
    const { r, timesQ } = factorTall(a);
    return [timesQ(eye(r.shape[0], {})), r];
  });
}

export function svd(matrix: ArrayExpr): ArrayExpr[] {
  checkMatrix("svd", matrix, "matrix");
  const chunksOf = (a: ArrayExpr): Chunks[] => [
    [a.chunks[0], shorterSide(a)],
    [shorterSide(a)],
    [shorterSide(a), a.chunks[1]],
  ];
  return results("svd", [matrix], chunksOf(matrix), ([a]) => {
    if (a.size === 0) return chunksOf(a).map((chunks) => zeros("svd", chunks));
    const isTall = a.shape[0] >= a.shape[1];
    const [u, s, vt] = decomposeTall(isTall ? a : transpose(a));
    return isTall ? [u, squeeze(s, 0), vt] : [transpose(vt), squeeze(s, 0), transpose(u)];
  });
}

export function cholesky(matrix: ArrayExpr, options: CholeskyOptions): ArrayExpr {
  const oriented = options.lower ? (same: ArrayExpr) => same : transpose;
  checkMatrix("cholesky", matrix, "square matrix");
  return results("cholesky", [matrix], [matrix.chunks], ([a]) => {
    checkMatrix("cholesky", a, "square matrix");
    return [a.size === 0 ? a : withChunks(oriented(choleskyInPanels(oriented(a))), a.chunks)];
  })[0];
}

export function solve(matrix: ArrayExpr, sides: ArrayExpr): ArrayExpr {
  const check = (a: ArrayExpr, b: ArrayExpr): void => {
    checkMatrix("solve", a, "square matrix");
    checkSides("solve", a, b);
  };
  check(matrix, sides);
  return results("solve", [matrix, sides], [sides.chunks], ([a, b]) => {
    check(a, b);
    return [b.chunks.length === 1 ? squeeze(solveMatrix(a, expandDims(b, 1)), 1) : solveMatrix(a, b)];
  })[0];
}

export function inv(matrix: ArrayExpr): ArrayExpr {
  checkMatrix("inv", matrix, "square matrix");
  return results("inv", [matrix], [matrix.chunks], ([a]) => {
    checkMatrix("inv", a, "square matrix");
    return [withChunks(solveMatrix(a, eye(a.shape[0], {})), a.chunks)];
  })[0];
}

/** Each equation is first scaled by a power of 2, so that its units decide neither the pivots nor what counts as singular. */
function solveMatrix(a: ArrayExpr, b: ArrayExpr): ArrayExpr {
  if (b.size === 0) return b;
  const largest = reduce("max", elementwise("abs", [a]), { axis: 1, keepdims: true });
  const scales = mapValues("row-scales", [largest], ([value]) => {
    const exponent = apply("floor", [apply("log2", [value])]);
    return apply("exp2", [apply("maximum", [apply("minimum", [exponent, 1023]), -1074])]);
  });
  return withChunks(solveInPanels(elementwise("div", [a, scales]), elementwise("div", [b, scales])), b.chunks);
}

/** Gives the solution, the sums of squared residuals, the rank and the singular values. */
export function lstsq(matrix: ArrayExpr, sides: ArrayExpr, options: LstsqOptions): ArrayExpr[] {
  const rcond = options.rcond === undefined ? undefined : checkRange("rcond", options.rcond, 1);
  checkMatrix("lstsq", matrix, "matrix");
  checkSides("lstsq", matrix, sides);
  const ofSides = sides.chunks.slice(1);
  const promised = [[matrix.chunks[1], ...ofSides], [ofSides[0] ?? Axis.even(1)], [], [shorterSide(matrix)]];
  const epsilon = typeOfResult(matrix, sides) === "float32" ? 2 ** -23 : Number.EPSILON;
  const [x, residuals, rank, s] = results("lstsq", [matrix, sides], promised, ([a, b]) => {
    checkSides("lstsq", a, b);
    if (a.size === 0) throw new DaskError(`lstsq has nothing to fit in a matrix of shape ${formatShape(a.shape)}.`);
    const isVector = b.chunks.length === 1;
    const [solution, ...rest] = fit(a, isVector ? expandDims(b, 1) : b, rcond ?? defaultCutoff(a, epsilon));
    return [isVector ? squeeze(solution, 1) : solution, ...rest];
  });
  return [x, residuals, astype(rank, "int32"), s];
}

/** NumPy multiplies by the longer side even in float32, where ten million rows would then leave no rank at all. */
function defaultCutoff({ shape }: ArrayExpr, epsilon: number): number {
  return Math.max(Number.EPSILON * Math.max(...shape), epsilon * Math.min(...shape));
}

/** One pass over both sides gives a small problem with the same solution and the same residuals. */
function fit(a: ArrayExpr, b: ArrayExpr, rcond: number): ArrayExpr[] {
  const n = a.shape[1];
  const { r } = factorTall(concatenate([a, b], 1), b.shape[1]);
  const [left, right] = [slice(r, 1, 0, n), slice(r, 1, n, r.shape[1])];
  const [u, s, vt] = svd(left);
  const isKept = elementwise("gt", [s, elementwise("mul", [reduce("max", s), rcond])]);
  const inverses = elementwise("where", [isKept, elementwise("reciprocal", [s]), 0]);
  const x = matmul(transpose(vt), elementwise("mul", [expandDims(inverses, 1), matmul(transpose(u), right)]));
  const residuals = reduce("sum", elementwise("square", [elementwise("sub", [matmul(left, x), right])]), { axis: 0 });
  return [x, residuals, reduce("sum", isKept), s];
}
