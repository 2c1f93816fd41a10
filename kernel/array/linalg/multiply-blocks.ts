// The task that gives one block of a matrix product, from blocks of both operands along part of their common axis.
import { bytesOf, copyRange } from "../../base/bytes.ts";
import { checkStop } from "../../base/stop.ts";
import { matrixArena, type MatrixArena, openProducts, type Strided } from "../../compute/linalg/products.ts";
import { defineOperation } from "../../graph/operation.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { offsetOf, sizeOf, stridesOf, unravel } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import type { Box } from "../plan/chunks.ts";

export interface ProductParams {
  readonly type: NumericType;
  /** For each operand, whether its blocks have their last two axes exchanged. */
  readonly flipped: readonly [boolean, boolean];
}

/** A stretch of one axis. */
interface Span {
  readonly start: number;
  readonly length: number;
}

/** A stretch of the common axis, and the block of each operand that holds it. A task reads two blocks for each. */
export interface Segment extends Span {
  readonly boxes: readonly Box[];
}

export interface ProductTask {
  readonly box: Box;
  readonly segments: readonly Segment[];
}

/** The sides of what is in the arena at a time. */
const SIDE = 1024;
const DEPTH = 256;
/** A thin product goes deeper at a time, so that it pays for its calls. */
const THIN_VALUES = 16_384;

export const MULTIPLY = defineOperation<ProductParams, ProductTask>("matrix-product", (call) => {
  const { type, flipped } = call.params;
  const { box, segments } = call.arg;
  const block = allocateBlock(type, box.shape, call.workspace);
  const size = itemSize(type);
  using arena = matrixArena();
  const addProduct = openProducts(arena, type);
  const [address, ...staging] = [SIDE, DEPTH, DEPTH].map((side) => arena.alloc(SIDE * side * size));
  const target = new BlockWindow(arena, address, block, box, false);
  const windows = segments.map(({ boxes }, at) =>
    boxes.map(
      (own, side) =>
        new BlockWindow(arena, staging[side], call.inputs[2 * at + side] as TypedArray, own, flipped[side]),
    ),
  );
  const deepest = DEPTH * Math.ceil(THIN_VALUES / DEPTH / Math.max(1, ...box.shape.slice(-2)));
  const depths = segments.map((segment) => cut(segment, deepest));

  function multiplyTile(matrix: readonly number[], rows: Span, columns: Span): void {
    const result = target.clear(rows, columns);
    for (const [at, [a, b]] of windows.entries()) {
      for (const depth of depths[at]) {
        checkStop();
        addProduct(result, a.load(matrix, rows, depth), b.load(matrix, depth, columns), 1);
      }
    }
    target.store(matrix, rows, columns);
  }

  const batch = box.shape.slice(0, -2);
  const [rowSpans, columnSpans] = [batch.length, batch.length + 1].map((axis) =>
    cut({ start: box.start[axis], length: box.shape[axis] }, SIDE),
  );
  for (let index = 0, count = sizeOf(batch); index < count; index++) {
    const matrix = unravel(index, batch).map((position, axis) => box.start[axis] + position);
    for (const rows of rowSpans) for (const columns of columnSpans) multiplyTile(matrix, rows, columns);
  }
  return block;
});

function cut({ start, length }: Span, most: number): Span[] {
  return Array.from({ length: Math.ceil(length / most) }, (_, at) => ({
    start: start + at * most,
    length: Math.min(most, length - at * most),
  }));
}

/** Moves rectangles between a block and one place in the arena. Positions are those in the whole array. */
class BlockWindow {
  readonly #bytes: Buffer;
  readonly #size: number;
  /** In bytes, and 0 along an axis that may be broadcast. */
  readonly #strides: number[];
  readonly #origin: number;

  constructor(
    private readonly arena: MatrixArena,
    private readonly address: number,
    block: TypedArray,
    { start, shape }: Box,
    private readonly isFlipped: boolean,
  ) {
    this.#bytes = bytesOf(block);
    this.#size = block.BYTES_PER_ELEMENT;
    this.#strides = stridesOf(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride * this.#size));
    this.#origin = offsetOf(start, this.#strides);
  }

  clear(rows: Span, columns: Span): Strided {
    this.arena.bytes.fill(0, this.address, this.address + rows.length * columns.length * this.#size);
    return this.#layout(rows, columns);
  }

  load(matrix: readonly number[], rows: Span, columns: Span): Strided {
    const { bytes } = this.arena;
    const [lines, run] = this.isFlipped ? [columns, rows] : [rows, columns];
    this.#forEachRun(matrix, lines, run, (own, at, length) => copyRange(bytes, at, this.#bytes, own, length));
    return this.#layout(rows, columns);
  }

  store(matrix: readonly number[], rows: Span, columns: Span): void {
    const { bytes } = this.arena;
    this.#forEachRun(matrix, rows, columns, (own, at, length) => copyRange(this.#bytes, own, bytes, at, length));
  }

  #layout({ length: rows }: Span, { length: columns }: Span): Strided {
    const [rowStep, columnStep] = this.isFlipped ? [1, rows] : [columns, 1];
    return { address: this.address, rows, columns, rowStep: rowStep * this.#size, columnStep: columnStep * this.#size };
  }

  #forEachRun(
    matrix: readonly number[],
    lines: Span,
    run: Span,
    copy: (own: number, at: number, bytes: number) => void,
  ): void {
    const strides = this.#strides;
    const first = offsetOf([...matrix, lines.start, run.start].slice(-strides.length), strides) - this.#origin;
    const step = strides[strides.length - 2];
    const bytes = run.length * this.#size;
    if (step === bytes) copy(first, this.address, lines.length * bytes);
    else for (let line = 0; line < lines.length; line++) copy(first + line * step, this.address + line * bytes, bytes);
  }
}
