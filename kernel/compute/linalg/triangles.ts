// Triangular factors and solutions of matrices in one arena. Each halves its problem, so that nearly all of the work
// is matrix products.
import { DaskError } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import type { Matrix } from "./matrix.ts";
import { type AddProduct, type MatrixArena, openProducts } from "./products.ts";

/** A problem of this many columns is done by plain loops. */
const NARROW = 8;

export class Triangles {
  readonly #addProduct: AddProduct;

  constructor(arena: MatrixArena) {
    this.#addProduct = openProducts(arena, "float64");
  }

  subtractProduct(from: Matrix, a: Matrix, b: Matrix): void {
    checkStop();
    this.#addProduct(from, a, b, -1);
  }

  /**
   * Solves for the top rows of `target` by the lower triangle at the top of `lower`, and takes their share out of the rows
   * below them.
   */
  eliminate(lower: Matrix, target: Matrix, diagonal: "ones" | "stored"): void {
    const { columns } = lower;
    if (columns <= NARROW) {
      substitute(lower, target, diagonal);
    } else {
      const half = columns >> 1;
      const [square, top] = [lower.sliceRows(0, columns), target.sliceRows(0, columns)];
      this.eliminate(square.sliceColumns(0, half), top, diagonal);
      this.eliminate(square.sliceRows(half).sliceColumns(half), top.sliceRows(half), diagonal);
    }
    if (lower.rows > columns)
      this.subtractProduct(target.sliceRows(columns), lower.sliceRows(columns), target.sliceRows(0, columns));
  }

  /**
   * Factors the columns of a panel, whose diagonal starts at row `start`, into L and U with partial pivoting.
   * Returns the row that was exchanged with each row of the diagonal.
   */
  factorLu(panel: Matrix, start: number): number[] {
    const pivots: number[] = [];
    const factor = (first: number, end: number): void => {
      if (end - first <= NARROW) {
        for (let column = first; column < end; column++) pivots.push(pivotColumn(panel, start + column, column, end));
        return;
      }
      const middle = (first + end) >> 1;
      const below = panel.sliceRows(start + first);
      factor(first, middle);
      this.eliminate(below.sliceColumns(first, middle), below.sliceColumns(middle, end), "ones");
      factor(middle, end);
    };
    factor(0, panel.columns);
    return pivots;
  }

  /** Turns a panel whose diagonal starts at its top into those columns of the lower Cholesky factor. */
  factorCholesky(panel: Matrix): void {
    if (panel.columns <= NARROW) return factorNarrowCholesky(panel);
    const half = panel.columns >> 1;
    const rest = panel.sliceRows(half).sliceColumns(half);
    this.factorCholesky(panel.sliceColumns(0, half));
    this.updateCholesky(panel.sliceRows(half).sliceColumns(0, half), rest);
    this.factorCholesky(rest);
  }

  /** Takes finished columns out of later ones. Both start at the row where the later ones' diagonal does. */
  updateCholesky(finished: Matrix, later: Matrix): void {
    this.subtractProduct(later, finished, finished.sliceRows(0, later.columns).transposed);
  }
}

function substitute(lower: Matrix, target: Matrix, diagonal: "ones" | "stored"): void {
  const { memory, columns } = target;
  for (let i = 0; i < lower.columns; i++) {
    const divisor = diagonal === "ones" ? 1 : memory[lower.indexOf(i, i)];
    for (let j = 0; j < columns; j++) {
      let value = memory[target.indexOf(i, j)];
      for (let k = 0; k < i; k++) value -= memory[lower.indexOf(i, k)] * memory[target.indexOf(k, j)];
      memory[target.indexOf(i, j)] = value / divisor;
    }
  }
}

/** Brings the column's largest value to `row`, and eliminates below it in the columns up to `end`. */
function pivotColumn(panel: Matrix, row: number, column: number, end: number): number {
  const { memory, rows } = panel;
  const magnitude = (i: number): number => Math.abs(memory[panel.indexOf(i, column)]);
  let best = row;
  for (let i = row + 1; i < rows; i++) if (magnitude(i) > magnitude(best)) best = i;
  // Rounding seldom leaves a dependent column an exact 0, so what is left is compared with what was taken out.
  let taken = 0;
  for (let i = 0; i < row; i++) taken = Math.max(taken, magnitude(i));
  if (magnitude(best) <= 4 * rows * Number.EPSILON * taken) {
    throw new DaskError(
      `The matrix is singular: within rounding, column ${row} is a combination of the others. Use da.linalg.lstsq for a least-squares solution.`,
    );
  }
  panel.swapRows(row, best);
  const top = panel.indexOf(row, column);
  for (let i = row + 1; i < rows; i++) {
    const own = panel.indexOf(i, column);
    const factor = (memory[own] /= memory[top]);
    for (let j = 1; j < end - column; j++) memory[own + j] -= factor * memory[top + j];
  }
  return best;
}

function factorNarrowCholesky(panel: Matrix): void {
  const { memory, rows, columns } = panel;
  for (let i = 0; i < rows; i++) {
    const own = panel.indexOf(i, 0);
    for (let j = 0; j <= i && j < columns; j++) {
      const other = panel.indexOf(j, 0);
      let value = memory[own + j];
      for (let k = 0; k < j; k++) value -= memory[own + k] * memory[other + k];
      if (i === j && !(value > 0)) {
        throw new DaskError(
          "The matrix is not positive definite, so it has no Cholesky factor. Use da.linalg.solve or qr.",
        );
      }
      memory[own + j] = i === j ? Math.sqrt(value) : value / memory[other + j];
    }
  }
}
