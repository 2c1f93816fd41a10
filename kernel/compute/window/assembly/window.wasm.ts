// The loops of cumulative and filling windows. `validity` is a bitmap.
import { GREATEST, PRODUCT, SUM } from "./folds";
import { bitAt, item, setItem, startOf } from "./groups";

export { accumulateDecimals } from "./decimals";
export { accumulateIntegers } from "./integers";
export { countWindows, finishWindows, windowExtremes, windowSums, windowVariances } from "./rolling";
export * from "./scans";

function folded<T>(total: T, value: T, fold: i32): T {
  if (fold == SUM) return total + value;
  if (fold == PRODUCT) return total * value;
  return (fold == GREATEST ? value > total : value < total) ? value : total;
}

/** Folds the present values in place. Unless `ids` is 0, it has each row's group, and `totals` has room for them all. */
function accumulate<T>(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  fold: i32,
  least: T,
  most: T,
): void {
  const nothing: T = fold == SUM ? <T>0 : fold == PRODUCT ? <T>1 : fold == GREATEST ? least : most;
  for (let group = 0; group < groups; group++) setItem<T>(totals, group, nothing);
  for (let row = 0, total = nothing; row < rows; row++) {
    const value = select<T>(item<T>(values, row), nothing, bitAt(validity, row));
    if (ids != 0) total = item<T>(totals, item<i32>(ids, row));
    total = inline.always(folded<T>(total, value, fold));
    if (ids != 0) setItem<T>(totals, item<i32>(ids, row), total);
    setItem<T>(values, row, total);
  }
}

export function accumulate_float64(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  fold: i32,
): void {
  accumulate<f64>(values, validity, rows, ids, totals, groups, fold, -Infinity, Infinity);
}

export function accumulate_int64(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  fold: i32,
): void {
  accumulate<i64>(values, validity, rows, ids, totals, groups, fold, i64.MIN_VALUE, i64.MAX_VALUE);
}

export function accumulate_uint64(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  fold: i32,
): void {
  accumulate<u64>(values, validity, rows, ids, totals, groups, fold, 0, u64.MAX_VALUE);
}

/**
 * Writes the row that each row takes its value from, and sets the bits of those that are filled. `step` is 1 to fill
 * from earlier rows, or -1 from later ones.
 */
export function fillRows(rows: usize, validity: usize, starts: usize, runs: i32, limit: i32, step: i32): void {
  for (let run = 0; run < runs; run++) {
    const first = step > 0 ? startOf(starts, run) : startOf(starts, run + 1) - 1;
    const stop = step > 0 ? startOf(starts, run + 1) : startOf(starts, run) - 1;
    for (let row = first, source = -1; row != stop; row += step) {
      if (bitAt(validity, row)) source = row;
      else if (source >= 0 && (row - source) * step <= limit) {
        store<u8>(validity + (row >> 3), (<i32>load<u8>(validity + (row >> 3))) | (1 << (row & 7)));
      } else source = -1;
      setItem<i32>(rows, row, source < 0 ? row : source);
    }
  }
}
