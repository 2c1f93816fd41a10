// Products, covariances and `da.linalg`.
import { corrcoef, type CorrcoefOptions, cov, type CovOptions } from "../../array/linalg/covariance.ts";
import {
  cholesky,
  type CholeskyOptions,
  inv,
  lstsq,
  type LstsqOptions,
  qr,
  solve,
  svd,
} from "../../array/linalg/linalg.ts";
import { norm, type NormOptions } from "../../array/linalg/norm.ts";
import { dot, matmul, outer, tensordot, type TensordotOptions } from "../../array/linalg/products.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { isPlainObject } from "../../base/objects.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { type ArrayLike, DaskArray, exprOf } from "./dask-array.ts";

type Floats = DaskArray<NDArray<number>>;

/** Samples, and after them perhaps an object of options. */
export function splitOptions<Options extends object>(
  args: readonly (ArrayLike | Options | undefined)[],
): [ArrayExpr[], Options] {
  const last = args.at(-1);
  const hasOptions = last === undefined || isPlainObject(last);
  const samples = (hasOptions ? args.slice(0, -1) : args) as ArrayLike[];
  return [samples.map((sample) => exprOf(sample)), ((hasOptions && last) || {}) as Options];
}

type Variables<Options> = [x: ArrayLike, options?: Options] | [x: ArrayLike, y: ArrayLike, options?: Options];

function each<Arrays extends DaskArray<unknown>[]>(exprs: readonly ArrayExpr[]): Arrays {
  return exprs.map((expr) => new DaskArray(expr)) as Arrays;
}

const linalg = {
  /** The norm of a vector or a matrix, or of each along some axes. */
  norm: <Options extends NormOptions = object>(
    x: ArrayLike,
    options?: Options,
  ): DaskArray<Options extends { axis: unknown } | { keepdims: true } ? NDArray<number> | number : number> =>
    new DaskArray(norm(exprOf(x), options ?? {})),
  /** Orthonormal columns and an upper triangle whose product is the matrix. It may have any number of rows. */
  qr: (a: ArrayLike): [q: Floats, r: Floats] => each(qr(exprOf(a))),
  /** The reduced singular value decomposition. One side of the matrix may have any length. */
  svd: (a: ArrayLike): [u: Floats, s: Floats, vt: Floats] => each(svd(exprOf(a))),
  /** The triangular factor of a symmetric, positive definite matrix: the upper one, unless `lower` is true. */
  cholesky: (a: ArrayLike, options: CholeskyOptions = {}): Floats => new DaskArray(cholesky(exprOf(a), options)),
  /** The `x` for which `a x = b`. A singular matrix is an error. */
  solve: (a: ArrayLike, b: ArrayLike): Floats => new DaskArray(solve(exprOf(a), exprOf(b))),
  /** The shortest `x` that brings `a x` nearest to `b`, in one pass over both. */
  lstsq: (
    a: ArrayLike,
    b: ArrayLike,
    options: LstsqOptions = {},
  ): [x: Floats, residuals: Floats, rank: DaskArray<number>, s: Floats] => each(lstsq(exprOf(a), exprOf(b), options)),
  /** The inverse. A singular matrix is an error. */
  inv: (a: ArrayLike): Floats => new DaskArray(inv(exprOf(a))),
};

export const algebra = {
  /** Sums products over the last axis of `a` and the second last, or only, axis of `b`. */
  dot: (a: ArrayLike, b: ArrayLike): DaskArray => new DaskArray(dot(exprOf(a), exprOf(b))),
  /** The matrix product. Axes before the last two are broadcast. */
  matmul: (a: ArrayLike, b: ArrayLike): DaskArray => new DaskArray(matmul(exprOf(a), exprOf(b))),
  outer: (a: ArrayLike, b: ArrayLike): DaskArray<NDArray> => new DaskArray(outer(exprOf(a), exprOf(b))),
  tensordot: (a: ArrayLike, b: ArrayLike, options: TensordotOptions = {}): DaskArray =>
    new DaskArray(tensordot(exprOf(a), exprOf(b), options)),
  /** The covariances of the variables in `x`, and those in `y` after them. */
  cov: (...args: Variables<CovOptions>): Floats => new DaskArray(cov(...splitOptions<CovOptions>(args))),
  /** Pearson's correlations of the variables in `x`, and those in `y` after them. */
  corrcoef: (...args: Variables<CorrcoefOptions>): Floats =>
    new DaskArray(corrcoef(...splitOptions<CorrcoefOptions>(args))),
  linalg,
};
