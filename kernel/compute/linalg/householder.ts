// The QR decomposition of a matrix in one arena, by Householder reflections.
import { checkStop } from "../../base/stop.ts";
import { Matrix } from "./matrix.ts";
import type { MatrixArena } from "./products.ts";

/** This many reflections are applied to one column after another, which keeps both in the cache. */
const GROUP = 16;

/** A matrix whose columns are contiguous. */
export function columnMajor(arena: MatrixArena, rows: number, columns: number): Matrix {
  return Matrix.zeros(arena, columns, rows).transposed;
}

/** The length of a run of values, even where their squares overflow or underflow. */
export function lengthOf(arena: MatrixArena, address: number, count: number): number {
  const squares = arena.exports.dot(address, address, count);
  if (squares > 1e-280 && squares < Infinity) return Math.sqrt(squares);
  return (arena.view("float64", address, count) as Float64Array).reduce(
    (sum, value) => (value ? Math.hypot(sum, value) : sum + value),
    0,
  );
}

export class Householder {
  /** R is on and above the diagonal. Below it is each reflection's vector, without its leading 1. */
  readonly #factors: Matrix;
  readonly #weights: number[] = [];

  /** Factors a column-major matrix in place. */
  constructor(matrix: Matrix) {
    this.#factors = matrix;
    const { memory, rows, columns } = matrix;
    for (let first = 0; first < Math.min(rows, columns); first += GROUP) {
      const end = Math.min(first + GROUP, rows, columns);
      for (let column = first; column < columns; column++) {
        checkStop();
        for (let k = first; k < Math.min(column, end); k++) this.#reflect(memory, k, matrix, column);
        if (column < end) this.#weights.push(this.#makeReflection(memory, column));
      }
    }
  }

  /** The number of rows in R, and of columns in Q. */
  get size(): number {
    return this.#weights.length;
  }

  /** R, as a block. */
  triangle(): Float64Array {
    const { columns } = this.#factors;
    const block = this.#factors.sliceRows(0, this.size).toBlock();
    for (let row = 1; row < this.size; row++) block.fill(0, row * columns, row * columns + row);
    return block;
  }

  /** Q times a block of `size` rows. */
  times(block: Float64Array): Matrix {
    const result = columnMajor(this.#factors.arena, this.#factors.rows, block.length / this.size);
    result.sliceRows(0, this.size).assign(block);
    const { memory } = result;
    for (let end = this.size; end > 0; end -= GROUP) {
      for (let column = 0; column < result.columns; column++) {
        checkStop();
        for (let k = end - 1; k >= Math.max(0, end - GROUP); k--) this.#reflect(memory, k, result, column);
      }
    }
    return result;
  }

  /** Finds the reflection that clears a column below the diagonal, and returns its weight. The signs are LAPACK's. */
  #makeReflection(memory: Float64Array, k: number): number {
    const { arena, rows } = this.#factors;
    const [below, count] = [this.#factors.addressOf(k + 1, k), rows - k - 1];
    const rest = lengthOf(arena, below, count);
    if (rest === 0) return 0;
    const head = memory[this.#factors.indexOf(k, k)];
    const image = (head < 0 ? 1 : -1) * Math.hypot(head, rest);
    arena.exports.divide(below, count, head - image);
    memory[this.#factors.indexOf(k, k)] = image;
    return (image - head) / image;
  }

  #reflect(memory: Float64Array, k: number, target: Matrix, column: number): void {
    const { exports } = target.arena;
    const vector = this.#factors.addressOf(k + 1, k);
    const below = target.addressOf(k + 1, column);
    const count = target.rows - k - 1;
    const head = target.indexOf(k, column);
    const share = this.#weights[k] * (memory[head] + exports.dot(vector, below, count));
    memory[head] -= share;
    exports.addScaled(below, vector, count, -share);
  }
}
