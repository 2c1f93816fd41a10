// Means and sums of products of deviations, by group, in the records of scatter.ts. Sums of raw squares would cancel,
// so these use the updates of Welford and of Chan, Golub and LeVeque.
import { int32At } from "../../runtime/assembly/layout";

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

/** The same for pairs. A state is a count, the sum of the products of deviations, both means, then both sums of squares. */
function combinePairs(state: usize, size: f64, products: f64, means: v128, squares: v128): void {
  const before = load<f64>(state);
  const delta = f64x2.sub(means, v128.load(state, 16));
  const shift = f64x2.mul(delta, f64x2.splat(size / (before + size)));
  const weighted = f64x2.mul(shift, f64x2.splat(before));
  store<f64>(state, before + size);
  store<f64>(state, load<f64>(state, 8) + products + f64x2.extract_lane(delta, 0) * f64x2.extract_lane(weighted, 1), 8);
  v128.store(state, f64x2.add(v128.load(state, 16), shift), 16);
  v128.store(state, f64x2.add(v128.load(state, 32), f64x2.add(squares, f64x2.mul(delta, weighted))), 32);
}

/** @param columns The address of each column's values. */
function cell(columns: usize, column: i32, row: i32): f64 {
  return floatAt(<usize>int32At(columns, column), row);
}

export function addGroupMoments(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  const values = load<usize>(columns);
  for (let row = 0; row < count; row++) {
    inline.always(combine(states + int32At(ids, row) * stride, 1, floatAt(values, row), 0));
  }
}

export function mergeGroupMoments(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    if (size > 0) combine(states + int32At(ids, row) * stride, size, cell(columns, 1, row), cell(columns, 2, row));
  }
}

export function addGroupPairs(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  const xs = load<usize>(columns);
  const ys = load<usize>(columns, 4);
  for (let row = 0; row < count; row++) {
    const pair = v128.load64_lane(ys + (row << 3), v128.load64_zero(xs + (row << 3)), 1);
    inline.always(combinePairs(states + int32At(ids, row) * stride, 1, 0, pair, f64x2.splat(0)));
  }
}

export function mergeGroupPairs(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    const means = f64x2(cell(columns, 2, row), cell(columns, 3, row));
    const squares = f64x2(cell(columns, 4, row), cell(columns, 5, row));
    if (size > 0) combinePairs(states + int32At(ids, row) * stride, size, cell(columns, 1, row), means, squares);
  }
}

function deviationsAt(values: usize, row: i32, origins: v128): v128 {
  return f64x2.sub(v128.load(values + (row << 3)), origins);
}

function sumLanes(a: v128, b: v128): f64 {
  const both = f64x2.add(a, b);
  return f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1);
}

/** Measured from the first value, so that equal values have exactly that mean. */
function meanOf(values: usize, count: i32): f64 {
  const first = load<f64>(values);
  const origins = f64x2.splat(first);
  let low = f64x2.splat(0);
  let high = low;
  let row = 0;
  for (; row + 4 <= count; row += 4) {
    low = f64x2.add(low, deviationsAt(values, row, origins));
    high = f64x2.add(high, deviationsAt(values, row + 2, origins));
  }
  let sum = sumLanes(low, high);
  for (; row < count; row++) sum += floatAt(values, row) - first;
  return first + sum / count;
}

function sumProducts(xs: usize, meanX: f64, ys: usize, meanY: f64, count: i32): f64 {
  const meansX = f64x2.splat(meanX);
  const meansY = f64x2.splat(meanY);
  let low = f64x2.splat(0);
  let high = low;
  let row = 0;
  for (; row + 4 <= count; row += 4) {
    low = f64x2.add(low, f64x2.mul(deviationsAt(xs, row, meansX), deviationsAt(ys, row, meansY)));
    high = f64x2.add(high, f64x2.mul(deviationsAt(xs, row + 2, meansX), deviationsAt(ys, row + 2, meansY)));
  }
  let sum = sumLanes(low, high);
  for (; row < count; row++) sum += (floatAt(xs, row) - meanX) * (floatAt(ys, row) - meanY);
  return sum;
}

/** Takes at least one value into a single state, in two passes. */
export function addAllMoments(count: i32, state: usize, xs: usize): void {
  const mean = meanOf(xs, count);
  combine(state, count, mean, sumProducts(xs, mean, xs, mean, count));
}

export function addAllPairs(count: i32, state: usize, xs: usize, ys: usize): void {
  const x = meanOf(xs, count);
  const y = meanOf(ys, count);
  const squares = f64x2(sumProducts(xs, x, xs, x, count), sumProducts(ys, y, ys, y, count));
  combinePairs(state, count, sumProducts(xs, x, ys, y, count), f64x2(x, y), squares);
}
