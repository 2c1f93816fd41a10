import { Arena } from "../runtime/arena.ts";
import type { MatrixArena, Strided } from "./products.ts";

const SIZE = 8;

/** A view of float64 values in an arena's memory. */
export class Matrix implements Strided {
  private constructor(
    readonly arena: MatrixArena,
    readonly address: number,
    readonly rows: number,
    readonly columns: number,
    readonly rowStep: number,
    readonly columnStep: number,
  ) {}

  static zeros(arena: MatrixArena, rows: number, columns: number): Matrix {
    const matrix = Matrix.#allocate(arena, rows, columns);
    matrix.values.fill(0);
    return matrix;
  }

  /** Copies in a block. */
  static of(arena: MatrixArena, block: Float64Array, rows: number): Matrix {
    const matrix = Matrix.#allocate(arena, rows, block.length / rows);
    arena.copyIn(block, matrix.address);
    return matrix;
  }

  static #allocate(arena: MatrixArena, rows: number, columns: number): Matrix {
    return new Matrix(arena, arena.alloc(rows * columns * SIZE), rows, columns, columns * SIZE, SIZE);
  }

  /** The values of a matrix that is contiguous. They are borrowed from the arena. */
  get values(): Float64Array {
    return this.arena.view("float64", this.address, this.rows * this.columns) as Float64Array;
  }

  /** The arena's whole memory, to be read at `indexOf`. It is borrowed likewise. */
  get memory(): Float64Array {
    return new Float64Array(this.arena.buffer);
  }

  get transposed(): Matrix {
    return new Matrix(this.arena, this.address, this.columns, this.rows, this.columnStep, this.rowStep);
  }

  get upsideDown(): Matrix {
    const { arena, rows, columns, rowStep, columnStep } = this;
    return new Matrix(arena, this.addressOf(rows - 1, 0), rows, columns, -rowStep, columnStep);
  }

  /** With both axes reversed, which makes an upper triangle a lower one. */
  get reversed(): Matrix {
    return this.upsideDown.transposed.upsideDown.transposed;
  }

  addressOf(row: number, column: number): number {
    return this.address + row * this.rowStep + column * this.columnStep;
  }

  indexOf(row: number, column: number): number {
    return this.addressOf(row, column) >>> 3;
  }

  sliceRows(start: number, end = this.rows): Matrix {
    return new Matrix(this.arena, this.addressOf(start, 0), end - start, this.columns, this.rowStep, this.columnStep);
  }

  sliceColumns(start: number, end = this.columns): Matrix {
    return this.transposed.sliceRows(start, end).transposed;
  }

  /** Takes the values of a row-major block of the same shape. */
  assign(block: Float64Array): void {
    using scratch = new Arena(this.arena.runtime);
    this.#copyFrom(this.#rowMajorAt(scratch.input(block)));
  }

  /** Copies the values out, row by row. */
  toBlock(block: Float64Array = new Float64Array(this.rows * this.columns)): Float64Array {
    return this.arena.output(block, (address) => this.#rowMajorAt(address).#copyFrom(this));
  }

  #rowMajorAt(address: number): Matrix {
    return new Matrix(this.arena, address, this.rows, this.columns, this.columns * SIZE, SIZE);
  }

  #copyFrom(source: Matrix): void {
    if (this.rows > this.columns) return this.transposed.#copyFrom(source.transposed);
    for (let row = 0; row < this.rows; row++) {
      const [to, from] = [this.addressOf(row, 0), source.addressOf(row, 0)];
      this.arena.exports.copyRuns(to, this.columnStep, from, source.columnStep, this.columns, SIZE);
    }
  }

  /** For a matrix whose rows are contiguous. */
  swapRows(first: number, second: number): void {
    const { memory, columns } = this;
    const [a, b] = [this.indexOf(first, 0), this.indexOf(second, 0)];
    for (let j = 0; j < columns; j++) {
      const value = memory[a + j];
      memory[a + j] = memory[b + j];
      memory[b + j] = value;
    }
  }

  clearAboveDiagonal(): void {
    const { memory, rows, columns } = this;
    for (let i = 0; i < Math.min(rows, columns); i++)
      for (let j = i + 1; j < columns; j++) memory[this.indexOf(i, j)] = 0;
  }
}
