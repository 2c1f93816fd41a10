// Means and sums of products of deviations, by group, in the records of scatter.ts. Sums of raw squares would cancel,
// so these use the updates of Welford and of Chan, Golub and LeVeque.
import { int32At } from "./layout";

function floatAt(column: usize, row: i32): f64 {
  return load<f64>(column + (row << 3));
}

/** Takes in the moments of `size` values. A state is a count, a mean and a sum of squared deviations. */
function combine(state: usize, size: f64, mean: f64, squares: f64): void {
  const before = load<f64>(state);
  const delta = mean - load<f64>(state, 8);
  const shift = delta * (size / (before + size));
  store<f64>(state, before + size);
  store<f64>(state, load<f64>(state, 8) + shift, 8);
  store<f64>(state, load<f64>(state, 16) + squares + delta * (shift * before), 16);
}

/** The same for pairs. A state is that of x, then that of y, then the sum of the products of their deviations. */
function combinePairs(state: usize, size: f64, x: f64, xSquares: f64, y: f64, ySquares: f64, products: f64): void {
  const before = load<f64>(state);
  const between = (x - load<f64>(state, 8)) * ((y - load<f64>(state, 32)) * (size / (before + size)) * before);
  store<f64>(state, load<f64>(state, 48) + products + between, 48);
  inline.always(combine(state, size, x, xSquares));
  inline.always(combine(state + 24, size, y, ySquares));
}

/** @param columns The address of each column's values. */
function cell(columns: usize, column: i32, row: i32): f64 {
  return floatAt(<usize>int32At(columns, column), row);
}

export function addMoments(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  const values = load<usize>(columns);
  for (let row = 0; row < count; row++) {
    inline.always(combine(states + int32At(ids, row) * stride, 1, floatAt(values, row), 0));
  }
}

export function mergeMoments(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    if (size > 0) combine(states + int32At(ids, row) * stride, size, cell(columns, 1, row), cell(columns, 2, row));
  }
}

export function addPairs(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  const xs = load<usize>(columns);
  const ys = load<usize>(columns, 4);
  for (let row = 0; row < count; row++) {
    inline.always(combinePairs(states + int32At(ids, row) * stride, 1, floatAt(xs, row), 0, floatAt(ys, row), 0, 0));
  }
}

export function mergePairs(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    if (size == 0) continue;
    combinePairs(
      states + int32At(ids, row) * stride,
      size,
      cell(columns, 1, row),
      cell(columns, 2, row),
      cell(columns, 4, row),
      cell(columns, 5, row),
      cell(columns, 6, row),
    );
  }
}
