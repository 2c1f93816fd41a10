// The product of matrices that lie in blocks. A block of this thread's is used in place, and any other a tile at a time.
import { bytesOf } from "../../base/bytes.ts";
import { checkStop } from "../../base/stop.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { offsetOf, sizeOf, stridesOf, unravel } from "../../values/shape.ts";
import type { Arena } from "../runtime/arena.ts";
import { Reusable } from "../runtime/operand.ts";
import { copyValues } from "../tiling/copy.ts";
import { matrixArena, openProducts, type Strided } from "./products.ts";

/** A stretch of one axis. */
export interface Span {
  readonly start: number;
  readonly length: number;
}

/** Matrices in a block, by their positions in the whole array. The last two axes are the rows and the columns. */
export interface Stack {
  readonly values: TypedArray;
  /** The offset that position 0 of the whole would have. */
  readonly origin: number;
  /** 0 along an axis that may be broadcast. */
  readonly strides: readonly number[];
}

/** Two operands, and the part of their common axis that they hold. */
interface Term {
  readonly a: Stack;
  readonly b: Stack;
  readonly depth: Span;
}

/** The sides of a tile. */
const SIDE = 1024;
const DEPTH = 256;
/** A thin product goes deeper at a time, so that it pays for its calls. */
const THIN_VALUES = 16_384;

/** Writes the sum of the terms' products to the part of the result that the spans give. */
export function multiplyStacks(type: NumericType, result: Stack, spans: readonly Span[], terms: readonly Term[]): void {
  using arena = matrixArena();
  const addProduct = openProducts(arena, type);
  const [batch, [allRows, allColumns]] = [spans.slice(0, -2), spans.slice(-2)];
  const deepest = DEPTH * Math.ceil(THIN_VALUES / DEPTH / Math.max(1, allRows.length, allColumns.length));
  const [target, left, right] = [0, 1, 2].map(() => new TileWindow(arena));
  bytesOf(result.values).fill(0);
  const lengths = batch.map(({ length }) => length);
  for (let index = 0, count = sizeOf(lengths); index < count; index++) {
    const matrix = unravel(index, lengths).map((position, axis) => batch[axis].start + position);
    for (const rows of cut(allRows, SIDE)) {
      for (const columns of cut(allColumns, SIDE)) {
        const sum = target.open(result, matrix, rows, columns);
        for (const { a, b, depth } of terms) {
          for (const part of cut(depth, deepest)) {
            checkStop();
            addProduct(sum, left.open(a, matrix, rows, part), right.open(b, matrix, part, columns), 1);
          }
        }
        target.writeBack();
      }
    }
  }
}

function cut({ start, length }: Span, most: number): Span[] {
  return Array.from({ length: Math.ceil(length / most) }, (_, at) => ({
    start: start + at * most,
    length: Math.min(most, length - at * most),
  }));
}

/** Gives kernels one rectangle of a block after another. */
class TileWindow {
  /** Copies the last rectangle back, if it is a copy. */
  writeBack = (): void => {};
  readonly #buffer: Reusable;

  constructor(private readonly arena: Arena) {
    this.#buffer = new Reusable(arena);
  }

  open({ values, origin, strides }: Stack, matrix: readonly number[], rows: Span, columns: Span): Strided {
    const size = values.BYTES_PER_ELEMENT;
    const first = origin + offsetOf([...matrix, rows.start, columns.start].slice(-strides.length), strides);
    const [shape, steps] = [[rows.length, columns.length], strides.slice(-2)];
    const tile = (address: number, [rowStep, columnStep]: readonly number[]): Strided => {
      return { address, rows: shape[0], columns: shape[1], rowStep: rowStep * size, columnStep: columnStep * size };
    };
    const own = this.arena.addressOf(values);
    if (own !== undefined) return tile(own + first * size, steps);

    // The copy keeps the block's order, in which its runs are long.
    const order = steps[0] === 1 ? [1, 0] : [0, 1];
    const inOrder = (pair: readonly number[]): number[] => order.map((axis) => pair[axis]);
    const lengths = inOrder(shape);
    const bytes = sizeOf(shape) * size;
    const address = this.#buffer.reserve(bytes);
    const copy = { bytes: this.arena.bytes.subarray(address, address + bytes), first: 0, strides: stridesOf(lengths) };
    const block = { bytes: bytesOf(values), first, strides: inOrder(steps) };
    copyValues(copy, block, lengths, size);
    this.writeBack = () => copyValues(block, copy, lengths, size);
    return tile(address, inOrder(copy.strides));
  }
}
