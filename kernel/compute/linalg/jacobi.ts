// The singular values and vectors of a square matrix in one arena. Pairs of rows are turned until all are orthogonal,
// which finds small singular values to full relative precision.
import { DaskError } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import { columnMajor, Householder, lengthOf } from "./householder.ts";
import { Matrix } from "./matrix.ts";
import type { MatrixArena } from "./products.ts";

/** Convergence is quadratic, and takes about ten. */
const MOST_SWEEPS = 100;

/** The square of a row this short, beside a largest value of 1, is not precise enough to turn it by. */
const NEGLIGIBLE = 1e-290;

/** Returns U, then a row of the singular values in descending order, then V transposed, as one block. */
export function decomposeSquare(arena: MatrixArena, block: Float64Array, n: number): Float64Array {
  const largest = block.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!Number.isFinite(largest))
    throw new DaskError("A matrix with NaN or infinite values has no singular values. Replace them first.");
  const scale = largest > 0 ? 2 ** Math.min(1023, Math.floor(Math.log2(largest))) : 1;
  const rows = Matrix.of(arena, block, n);
  arena.exports.divide(rows.address, n * n, scale);
  const turns = Matrix.of(arena, identity(n), n);
  for (let sweeps = 0; sweeps < MOST_SWEEPS && sweep(rows, turns); sweeps++);

  const lengths = Array.from({ length: n }, (_, row) => lengthOf(arena, rows.addressOf(row, 0), n));
  const order = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
  // A QR decomposition scales the rows to length 1, and makes up directions for those that vanished.
  const sorted = columnMajor(arena, n, n);
  order.forEach((row, at) => sorted.sliceColumns(at, at + 1).assign(rows.sliceRows(row, row + 1).values));
  const factors = new Householder(sorted);
  const triangle = factors.triangle();
  const directions = factors.times(identity(n)).transposed;

  const result = new Float64Array((2 * n + 1) * n);
  order.forEach((row, at) => {
    const direction = directions.sliceRows(at, at + 1).values;
    // As in Dask, each right vector has a positive sum.
    const sign = direction.reduce((sum, value) => sum + value) < 0 ? -1 : 1;
    const leftSign = triangle[at * n + at] < 0 ? -sign : sign;
    turns.sliceRows(row, row + 1).values.forEach((value, i) => (result[i * n + at] = leftSign * value));
    result[n * n + at] = scale * lengths[row];
    result.set(
      direction.map((value) => sign * value),
      (n + 1 + at) * n,
    );
  });
  return result;
}

function identity(n: number): Float64Array {
  const block = new Float64Array(n * n);
  for (let i = 0; i < n; i++) block[i * n + i] = 1;
  return block;
}

/** Turns each pair of rows once, and the same rows of `turns`. Returns whether any needed it. */
function sweep(rows: Matrix, turns: Matrix): boolean {
  const { exports } = rows.arena;
  const n = rows.columns;
  const productOf = (i: number, j: number): number => exports.dot(rows.addressOf(i, 0), rows.addressOf(j, 0), n);
  const squares = Float64Array.from({ length: n }, (_, row) => productOf(row, row));
  const tolerance = Math.sqrt(n) * Number.EPSILON;
  let hasTurned = false;
  for (let i = 0; i < n; i++) {
    checkStop();
    for (let j = i + 1; j < n; j++) {
      if (Math.min(squares[i], squares[j]) < NEGLIGIBLE) continue;
      const product = productOf(i, j);
      if (Math.abs(product) <= tolerance * Math.sqrt(squares[i]) * Math.sqrt(squares[j])) continue;
      const cotangent = (squares[j] - squares[i]) / (2 * product);
      const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.hypot(1, cotangent));
      const cosine = 1 / Math.sqrt(1 + tangent * tangent);
      exports.rotate(rows.addressOf(i, 0), rows.addressOf(j, 0), n, cosine, cosine * tangent);
      exports.rotate(turns.addressOf(i, 0), turns.addressOf(j, 0), n, cosine, cosine * tangent);
      squares[i] = productOf(i, i);
      squares[j] = productOf(j, j);
      hasTurned = true;
    }
  }
  return hasTurned;
}
