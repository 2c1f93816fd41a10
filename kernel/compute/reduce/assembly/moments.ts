// Means and sums of products of deviations, by group, in the records of scatter.ts. Sums of raw squares would cancel,
// so these use the updates of Welford and of Chan, Golub and LeVeque. As in folds.ts, a mean is a pivot and a distance
// from it. Values are float64, int64 or uint64.
import { Type } from "../../elementwise/assembly/loops";
import { dot } from "../../linalg/assembly/vectors";
import { int32At } from "../../runtime/assembly/layout";
import { distancesFrom, foldMoments, PART_BYTES } from "./folds";

/** So many rows of two columns, and their deviations, stay in the nearest cache. */
const STRIP: i32 = 1024;
const MOMENTS = memory.data(3 * <i32>PART_BYTES, 16);
const X_DEVIATIONS = memory.data(8 * STRIP, 16);
const Y_DEVIATIONS = memory.data(8 * STRIP, 16);

/** Takes in the moments of `size` values. A state is a count, a sum of squared deviations, a pivot and a mean. */
function combine(state: usize, size: f64, squares: f64, pivot: f64, mean: f64): void {
  const before = load<f64>(state);
  // Choosing between the bits needs no branch.
  const origin = reinterpret<f64>(select(reinterpret<i64>(pivot + mean), load<i64>(state, 16), load<i64>(state) == 0));
  const delta = pivot - origin + mean - load<f64>(state, 24);
  const shift = delta * (size / (before + size));
  store<f64>(state, before + size);
  store<f64>(state, load<f64>(state, 8) + squares + delta * (shift * before), 8);
  store<f64>(state, origin, 16);
  store<f64>(state, load<f64>(state, 24) + shift, 24);
}

/** The same for pairs. A state is a count, the sum of the products of deviations, and two each of the other three. */
function combinePairs(state: usize, size: f64, products: f64, squares: v128, pivots: v128, means: v128): void {
  const before = load<f64>(state);
  const isFirst = f64x2.eq(f64x2.splat(before), f64x2.splat(0));
  const origins = v128.bitselect(f64x2.add(pivots, means), v128.load(state, 32), isFirst);
  const delta = f64x2.sub(f64x2.add(f64x2.sub(pivots, origins), means), v128.load(state, 48));
  const shift = f64x2.mul(delta, f64x2.splat(size / (before + size)));
  const weighted = f64x2.mul(shift, f64x2.splat(before));
  store<f64>(state, before + size);
  store<f64>(state, load<f64>(state, 8) + products + f64x2.extract_lane(delta, 0) * f64x2.extract_lane(weighted, 1), 8);
  v128.store(state, f64x2.add(v128.load(state, 16), f64x2.add(squares, f64x2.mul(delta, weighted))), 16);
  v128.store(state, origins, 32);
  v128.store(state, f64x2.add(v128.load(state, 48), shift), 48);
}

// One value is a pivot and a distance too. For an integer they are its two halves, which floats hold exactly. Each half
// is written into the fraction of a power of two, which is then taken away, so two values convert at once.

const TWO_52: i64 = 0x4330000000000000;
const TWO_84: i64 = 0x4530000000000000;

/** What the upper half of an integer is combined with: for a signed one, also the bit that makes it unsigned. */
function biasOf(type: Type): i64 {
  return TWO_84 | (i64(type == Type.Int64) << 31);
}

function pivotsOf(values: v128, areIntegers: v128, biases: v128): v128 {
  return v128.bitselect(f64x2.sub(v128.xor(i64x2.shr_u(values, 32), biases), biases), values, areIntegers);
}

function distancesOf(values: v128, areIntegers: v128, powers: v128): v128 {
  return v128.and(f64x2.sub(i32x4.shuffle(values, powers, 0, 5, 2, 7), powers), areIntegers);
}

export function addGroupMoments(ids: usize, count: i32, stride: i32, states: usize, type: Type, x: usize): void {
  const areIntegers = i64x2.splat(-i64(type != Type.Float64));
  const biases = i64x2.splat(biasOf(type));
  let row = 0;
  do {
    const value = v128.load64_zero(x + (row << 3));
    const pivot = f64x2.extract_lane(inline.always(pivotsOf(value, areIntegers, biases)), 0);
    const distance = f64x2.extract_lane(inline.always(distancesOf(value, areIntegers, i64x2.splat(TWO_52))), 0);
    inline.always(combine(states + int32At(ids, row) * stride, 1, 0, pivot, distance));
  } while (++row < count);
}

export function addGroupPairs(
  ids: usize,
  count: i32,
  stride: i32,
  states: usize,
  typeX: Type,
  x: usize,
  typeY: Type,
  y: usize,
): void {
  const areIntegers = i64x2(-i64(typeX != Type.Float64), -i64(typeY != Type.Float64));
  const biases = i64x2(biasOf(typeX), biasOf(typeY));
  let row = 0;
  do {
    const values = v128.load64_lane(y + (row << 3), v128.load64_zero(x + (row << 3)), 1);
    const pivots = inline.always(pivotsOf(values, areIntegers, biases));
    const distances = inline.always(distancesOf(values, areIntegers, i64x2.splat(TWO_52)));
    inline.always(combinePairs(states + int32At(ids, row) * stride, 1, 0, f64x2.splat(0), pivots, distances));
  } while (++row < count);
}

/** @param columns The address of each column's values. */
function cell(columns: usize, column: i32, row: i32): f64 {
  return load<f64>(<usize>int32At(columns, column) + (row << 3));
}

function twoCells(columns: usize, first: i32, row: i32): v128 {
  return f64x2(cell(columns, first, row), cell(columns, first + 1, row));
}

export function mergeGroupMoments(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    const state = states + int32At(ids, row) * stride;
    if (size > 0) combine(state, size, cell(columns, 1, row), cell(columns, 2, row), cell(columns, 3, row));
  }
}

export function mergeGroupPairs(ids: usize, count: i32, stride: i32, states: usize, columns: usize): void {
  for (let row = 0; row < count; row++) {
    const size = cell(columns, 0, row);
    if (size == 0) continue;
    const squares = twoCells(columns, 2, row);
    const state = states + int32At(ids, row) * stride;
    combinePairs(state, size, cell(columns, 1, row), squares, twoCells(columns, 4, row), twoCells(columns, 6, row));
  }
}

/** That part of what `foldMoments` last wrote to MOMENTS. */
function moment(part: usize): f64 {
  return load<f64>(MOMENTS + part * PART_BYTES);
}

/** Takes values into a single state. */
export function addAllMoments(count: i32, state: usize, type: Type, xs: usize): void {
  for (let start = 0; start < count; start += STRIP) {
    const size = min(STRIP, count - start);
    foldMoments(type, 1, MOMENTS, xs + (start << 3), size, 1);
    combine(state, size, moment(2), moment(0), moment(1));
  }
}

function writeDeviations<T>(values: usize, count: i32, out: usize): void {
  const pivots = f64x2.splat(moment(0));
  const means = f64x2.splat(moment(1));
  for (let at = 0; at < count << 3; at += 16) {
    v128.store(out + at, f64x2.sub(inline.always(distancesFrom<T>(v128.load(values + at), pivots)), means));
  }
}

/** Leaves the moments of a strip in MOMENTS, and its deviations at `out`. */
function centre(type: Type, values: usize, count: i32, out: usize): void {
  foldMoments(type, 1, MOMENTS, values, count, 1);
  if (type == Type.Int64) writeDeviations<i64>(values, count, out);
  else if (type == Type.Uint64) writeDeviations<u64>(values, count, out);
  else writeDeviations<f64>(values, count, out);
}

export function addAllPairs(count: i32, state: usize, typeX: Type, xs: usize, typeY: Type, ys: usize): void {
  for (let start = 0; start < count; start += STRIP) {
    const size = min(STRIP, count - start);
    centre(typeX, xs + (start << 3), size, X_DEVIATIONS);
    const pivotX = moment(0);
    const meanX = moment(1);
    const squaresX = moment(2);
    centre(typeY, ys + (start << 3), size, Y_DEVIATIONS);
    const products = dot(X_DEVIATIONS, Y_DEVIATIONS, size);
    combinePairs(state, size, products, f64x2(squaresX, moment(2)), f64x2(pivotX, moment(0)), f64x2(meanX, moment(1)));
  }
}
