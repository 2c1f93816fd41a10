// The matrix product. Both operands are packed into panels, so that the innermost loop reads memory in order and keeps a
// block of the result, four rows by two vectors, in registers.
import { Type } from "../../elementwise/assembly/loops";
import { dotOf } from "./vectors";

const PANEL_ROWS = 4;
const PANEL_BYTES = 32;

/** A panel of the right operand stays in the first-level cache, and the packed rows of the left in the second. */
const DEPTH = 256;
const ROWS = 64;
const COLUMNS = 1024;

const SHORTEST_DOT = 32;

const LEFT_BYTES: usize = 8 * ROWS * DEPTH;
export const SCRATCH_BYTES: usize = LEFT_BYTES + 8 * DEPTH * COLUMNS;

/** Steps are in bytes, and may be negative. */
@unmanaged
class Strided {
  address: usize;
  rowStep: i32;
  columnStep: i32;

  @inline at(row: i32, column: i32): usize {
    return this.address + row * this.rowStep + column * this.columnStep;
  }
}

/** Interleaves lines, `width` to a panel. Zeros fill the last panel. */
function pack<T>(to: usize, from: usize, lines: i32, lineStep: i32, depth: i32, step: i32, width: i32): void {
  const size = sizeof<T>() as i32;
  for (let first = 0; first < lines; first += width) {
    const count = min(width, lines - first);
    let source = from + first * lineStep;
    if (count < width) memory.fill(to, 0, depth * width * size);
    for (let k = 0; k < depth; k++, source += step, to += width * size) {
      if (lineStep == size && count == width) {
        v128.store(to, v128.load(source));
        if (width * size > 16) v128.store(to, v128.load(source, 16), 16);
      } else {
        for (let line = 0; line < count; line++) store<T>(to + line * size, load<T>(source + line * lineStep));
      }
    }
  }
}

const BLOCK = memory.data(PANEL_ROWS * PANEL_BYTES, 16);

/** Leaves the product of two panels in `BLOCK`. */
function multiplyPanels<T>(left: usize, right: usize, depth: i32): void {
  const zero = i64x2.splat(0);
  let low0 = zero,
    low1 = zero,
    low2 = zero,
    low3 = zero;
  let high0 = zero,
    high1 = zero,
    high2 = zero,
    high3 = zero;
  const end = right + depth * PANEL_BYTES;
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let factor = v128.load_splat<T>(left);
    low0 = v128.add<T>(low0, v128.mul<T>(factor, low));
    high0 = v128.add<T>(high0, v128.mul<T>(factor, high));
    factor = v128.load_splat<T>(left, sizeof<T>());
    low1 = v128.add<T>(low1, v128.mul<T>(factor, low));
    high1 = v128.add<T>(high1, v128.mul<T>(factor, high));
    factor = v128.load_splat<T>(left, 2 * sizeof<T>());
    low2 = v128.add<T>(low2, v128.mul<T>(factor, low));
    high2 = v128.add<T>(high2, v128.mul<T>(factor, high));
    factor = v128.load_splat<T>(left, 3 * sizeof<T>());
    low3 = v128.add<T>(low3, v128.mul<T>(factor, low));
    high3 = v128.add<T>(high3, v128.mul<T>(factor, high));
    left += PANEL_ROWS * sizeof<T>();
  } while ((right += PANEL_BYTES) < end);
  storeRow(0, low0, high0);
  storeRow(1, low1, high1);
  storeRow(2, low2, high2);
  storeRow(3, low3, high3);
}

function storeRow(row: i32, low: v128, high: v128): void {
  v128.store(BLOCK + row * PANEL_BYTES, low);
  v128.store(BLOCK + row * PANEL_BYTES, high, 16);
}

function addBlock<T>(result: Strided, to: usize, rows: i32, columns: i32, sign: T): void {
  const size = sizeof<T>() as i32;
  const signs = v128.splat<T>(sign);
  for (let from = BLOCK; rows > 0; rows--, from += PANEL_BYTES, to += result.rowStep) {
    if (result.columnStep == size && columns * size == PANEL_BYTES) {
      v128.store(to, v128.add<T>(v128.load(to), v128.mul<T>(v128.load(from), signs)));
      v128.store(to, v128.add<T>(v128.load(to, 16), v128.mul<T>(v128.load(from, 16), signs)), 16);
    } else {
      for (let j = 0, at = to; j < columns; j++, at += result.columnStep) {
        store<T>(at, load<T>(at) + load<T>(from + j * size) * sign);
      }
    }
  }
}

/** The caller lays out the result and the two operands here. */
export const OPERANDS: usize = memory.data(3 * 12, 4);

function operand(position: i32): Strided {
  return changetype<Strided>(OPERANDS + position * offsetof<Strided>());
}

/** For a few long rows and columns that lie in order. Packing them would cost more than their product. */
function multiplyByDots<T>(m: i32, n: i32, k: i32, sign: T): void {
  for (let row = 0; row < m; row++) {
    for (let column = 0; column < n; column++) {
      const to = operand(0).at(row, column);
      store<T>(to, load<T>(to) + sign * dotOf<T>(operand(1).at(row, 0), operand(2).at(0, column), k));
    }
  }
}

function multiplyAs<T>(m: i32, n: i32, k: i32, sign: T, scratch: usize): void {
  const result = operand(0);
  const a = operand(1);
  const b = operand(2);
  const size = sizeof<T>() as i32;
  if (min(m, n) <= PANEL_ROWS && k >= SHORTEST_DOT && a.columnStep == size && b.rowStep == size) {
    multiplyByDots<T>(m, n, k, sign);
    return;
  }
  const width = PANEL_BYTES / size;
  const left = scratch;
  const right = scratch + LEFT_BYTES;
  for (let column = 0; column < n; column += COLUMNS) {
    const columns = min(COLUMNS, n - column);
    for (let start = 0; start < k; start += DEPTH) {
      const depth = min(DEPTH, k - start);
      pack<T>(right, b.at(start, column), columns, b.columnStep, depth, b.rowStep, width);
      for (let row = 0; row < m; row += ROWS) {
        const rows = min(ROWS, m - row);
        pack<T>(left, a.at(row, start), rows, a.rowStep, depth, a.columnStep, PANEL_ROWS);
        for (let j = 0; j < columns; j += width) {
          for (let i = 0; i < rows; i += PANEL_ROWS) {
            multiplyPanels<T>(left + i * depth * size, right + j * depth * size, depth);
            addBlock<T>(
              result,
              result.at(row + i, column + j),
              min(PANEL_ROWS, rows - i),
              min(width, columns - j),
              sign,
            );
          }
        }
      }
    }
  }
}

/** Adds the product of an m by k and a k by n matrix to the result, or subtracts it if `sign` is -1. */
export function multiply(type: Type, m: i32, n: i32, k: i32, sign: i32, scratch: usize): void {
  if (type == Type.Float64) multiplyAs<f64>(m, n, k, sign as f64, scratch);
  else if (type == Type.Float32) multiplyAs<f32>(m, n, k, sign as f32, scratch);
  else if (type == Type.Int32) multiplyAs<i32>(m, n, k, sign, scratch);
  else multiplyAs<i64>(m, n, k, sign as i64, scratch);
}
