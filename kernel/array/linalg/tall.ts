// QR and SVD of tall matrices. Leaves of whole rows are factored apart, and their triangles are stacked and factored in the
// same way. The leaves depend on the shape alone, so the factors do not depend on the chunks.
import { DaskError } from "../../base/errors.ts";
import { formatBytes, MIB } from "../../base/sizes.ts";
import { columnMajor, Householder } from "../../compute/linalg/householder.ts";
import { decomposeSquare } from "../../compute/linalg/jacobi.ts";
import { matrixArena, type MatrixArena } from "../../compute/linalg/products.ts";
import { defineOperation, type Operation } from "../../graph/operation.ts";
import { largestBlock } from "../../memory/budget.ts";
import { formatShape } from "../../values/shape.ts";
import { slice } from "../indexing/slice.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import type { Chunks } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import type { Placement } from "../tiling/expression.ts";
import { withChunks } from "../tiling/rechunk.ts";

/** A leaf of this many values is factored within the cache. */
const LEAF_VALUES = MIB / 8;
/** A task works in a memory of 32-bit addresses. */
const MOST_TASK_BYTES = 2048 * MIB;
/** How often a task holds a leaf, and the square whose singular values it finds, in its arena and outside it. */
const COPIES_OF_LEAF = 5;
const COPIES_OF_SQUARE = 12;

/** A task may take the room of an input and a result of the largest size. */
function checkCapacity({ shape }: ArrayExpr, values: number): void {
  const [needed, capacity] = [8 * values, 2 * largestBlock()];
  if (needed <= Math.min(capacity, MOST_TASK_BYTES)) return;
  const remedy =
    needed > MOST_TASK_BYTES
      ? `none can have more than ${formatBytes(MOST_TASK_BYTES)}. Use fewer columns.`
      : `memory-limit leaves it ${formatBytes(capacity)}. Use fewer columns, or raise the limit.`;
  throw new DaskError(
    `A matrix of shape ${formatShape(shape)} is too wide to factor: a task needs ${formatBytes(needed)}, and ${remedy}`,
  );
}

function factor(arena: MatrixArena, leaf: Float64Array, columns: number): Householder {
  const matrix = columnMajor(arena, leaf.length / columns, columns);
  matrix.assign(leaf);
  return new Householder(matrix);
}

/** A right-hand side with a NaN or an infinity would spoil those after it. It is factored as zeros, and comes out as NaN. */
const TRIANGLE = defineOperation<[columns: number, sides: number], Placement>(
  "qr-triangle",
  ({ params: [columns, sides], inputs }) => {
    using arena = matrixArena();
    const leaf = inputs[0] as Float64Array;
    const triangle = factor(arena, leaf, columns).triangle();
    if (sides === 0 || triangle.every(Number.isFinite)) return triangle;
    const isSpoiled = new Uint8Array(columns);
    leaf.forEach((value, at) => (isSpoiled[at % columns] |= Number(!Number.isFinite(value))));
    isSpoiled.fill(0, 0, columns - sides);
    const replaced = (values: Float64Array, by: number): Float64Array =>
      values.map((value, at) => (isSpoiled[at % columns] ? by : value));
    return replaced(factor(arena, replaced(leaf, 0), columns).triangle(), NaN);
  },
);

/** Factoring a leaf again costs less than keeping its reflections, which are as large as it is. */
const TIMES_Q = defineOperation<number, Placement>("qr-expand", ({ params: columns, inputs, workspace }) => {
  const [leaf, coefficients] = inputs as Float64Array[];
  using arena = matrixArena();
  const result = factor(arena, leaf, columns).times(coefficients);
  return result.toBlock(allocateBlock("float64", [result.rows, result.columns], workspace) as Float64Array);
});

const SQUARE_SVD = defineOperation<number, Placement>("svd", ({ params: n, inputs }) => {
  using arena = matrixArena();
  return decomposeSquare(arena, inputs[0] as Float64Array, n);
});

function onBlocks<Params>(
  operation: Operation<Params, Placement>,
  params: Params,
  arrays: readonly ArrayExpr[],
  chunks: Chunks,
): ArrayExpr {
  return new Chunkwise(arrays, { name: operation.name, operation, params, chunks, dtype: "float64" });
}

export interface Factors {
  readonly r: ArrayExpr;
  /** Q times a matrix with as many rows as R. */
  readonly timesQ: (matrix: ArrayExpr) => ArrayExpr;
}

/**
 * Factors a float64 matrix that is not empty.
 * @param sides How many of its last columns are right-hand sides, which must not affect each other.
 */
export function factorTall(matrix: ArrayExpr, sides = 0): Factors {
  const [length, n] = matrix.shape;
  const rows = Axis.even(length, Math.max(2 * n, Math.floor(LEAF_VALUES / n)));
  checkCapacity(matrix, COPIES_OF_LEAF * rows.largest * n);
  const leaves = withChunks(matrix, [rows, Axis.even(n)]);
  const tops = Axis.even((rows.count - 1) * n + Math.min(n, rows.size(rows.count - 1)), n);
  const triangles = onBlocks(TRIANGLE, [n, sides], [leaves], [tops, Axis.even(n)]);
  const above: Factors = rows.count > 1 ? factorTall(triangles, sides) : { r: triangles, timesQ: (same) => same };
  return {
    r: above.r,
    timesQ(coefficients) {
      const columns = Axis.even(coefficients.shape[1]);
      return onBlocks(TIMES_Q, n, [leaves, withChunks(above.timesQ(coefficients), [tops, columns])], [rows, columns]);
    },
  };
}

/** Of a float64 matrix that has no more columns than rows, and is not empty. The singular values come as one row. */
export function decomposeTall(matrix: ArrayExpr): [u: ArrayExpr, s: ArrayExpr, vt: ArrayExpr] {
  const n = matrix.shape[1];
  checkCapacity(matrix, COPIES_OF_SQUARE * n * n);
  const { r, timesQ } = factorTall(matrix);
  const parts = onBlocks(SQUARE_SVD, n, [r], [Axis.even(2 * n + 1), Axis.even(n)]);
  return [timesQ(slice(parts, 0, 0, n)), slice(parts, 0, n, n + 1), slice(parts, 0, n + 1, 2 * n + 1)];
}
