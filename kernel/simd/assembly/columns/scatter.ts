// Folds values into one 8-byte state for each group. The state at id -1 takes the rows that must not count.
import { int32At, isMissing } from "./layout";

/** Sends the missing rows to id -1 or, to count those, the present ones. */
export function maskIds(ids: usize, validity: usize, keepMissing: bool, count: i32, masked: usize): void {
  for (let row = 0; row < count; row++) {
    store<i32>(masked + (row << 2), int32At(ids, row) | -i32(isMissing(validity, row) != keepMissing));
  }
}

function stateOf(states: usize, ids: usize, row: i32): usize {
  return states + (int32At(ids, row) << 3);
}

export function countRows(ids: usize, count: i32, states: usize): void {
  for (let row = 0; row < count; row++) {
    const state = stateOf(states, ids, row);
    store<i64>(state, load<i64>(state) + 1);
  }
}

const enum Combine {
  Sum,
  Min,
  Max,
}

function scatter<T>(how: Combine, ids: usize, count: i32, states: usize, values: usize): void {
  for (let row = 0; row < count; row++) {
    const state = stateOf(states, ids, row);
    const before = load<T>(state);
    const value = load<T>(values + (row << 3));
    if (how == Combine.Sum) store<T>(state, add<T>(before, value));
    else {
      // Choosing between the bits keeps floats free of a branch too.
      const isBetter = how == Combine.Min ? value < before : value > before;
      store<i64>(state, select<i64>(load<i64>(values + (row << 3)), load<i64>(state), isBetter));
    }
  }
}

export function sum_int64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<i64>(Combine.Sum, ids, count, states, values));
}

export function sum_uint64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<u64>(Combine.Sum, ids, count, states, values));
}

export function sum_float64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<f64>(Combine.Sum, ids, count, states, values));
}

export function min_int64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<i64>(Combine.Min, ids, count, states, values));
}

export function min_uint64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<u64>(Combine.Min, ids, count, states, values));
}

export function min_float64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<f64>(Combine.Min, ids, count, states, values));
}

export function max_int64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<i64>(Combine.Max, ids, count, states, values));
}

export function max_uint64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<u64>(Combine.Max, ids, count, states, values));
}

export function max_float64(ids: usize, count: i32, states: usize, values: usize): void {
  inline.always(scatter<f64>(Combine.Max, ids, count, states, values));
}

/**
 * Merges counts, means and sums of squared deviations, by the update of Chan, Golub and LeVeque.
 * `sizes` and `squares` are 0 when each row is a single value.
 */
export function moments(
  ids: usize,
  count: i32,
  sizeStates: usize,
  meanStates: usize,
  squareStates: usize,
  sizes: usize,
  means: usize,
  squares: usize,
): void {
  for (let row = 0; row < count; row++) {
    const size = sizes != 0 ? load<f64>(sizes + (row << 3)) : 1.0;
    if (size == 0) continue;
    const state = stateOf(0, ids, row);
    const before = load<f64>(sizeStates + state);
    const delta = load<f64>(means + (row << 3)) - load<f64>(meanStates + state);
    const shift = delta * (size / (before + size));
    const own = squares != 0 ? load<f64>(squares + (row << 3)) : 0.0;
    store<f64>(sizeStates + state, before + size);
    store<f64>(meanStates + state, load<f64>(meanStates + state) + shift);
    store<f64>(squareStates + state, load<f64>(squareStates + state) + own + delta * (shift * before));
  }
}
