// Running sums and products of 64-bit integers. They wrap around, and the same total in floats tells whether one has.
import { bitAt, item, setItem } from "./groups";

/** A total that wrapped is off by a multiple of 2^64, and its estimate by far less than this. */
const WRAPPED: f64 = 4e18;

function run<T>(
  isProduct: bool,
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  estimates: usize,
  estimated: i32,
): bool {
  const nothing = <T>isProduct;
  let total = nothing;
  let estimate = load<f64>(estimates);
  let fits = true;
  for (let row = 0; row < rows; row++) {
    const value = select<T>(item<T>(values, row), nothing, bitAt(validity, row));
    const group = ids == 0 ? 0 : item<i32>(ids, row);
    if (ids != 0) {
      total = item<T>(totals, group);
      estimate = item<f64>(estimates, group);
    }
    total = isProduct ? total * value : total + value;
    setItem<T>(values, row, total);
    if (ids != 0) setItem<T>(totals, group, total);
    if (row < estimated) continue;
    estimate = isProduct ? estimate * <f64>value : estimate + <f64>value;
    setItem<f64>(estimates, group, estimate);
    if (abs(estimate - <f64>total) > WRAPPED && bitAt(validity, row)) fits = false;
  }
  return fits;
}

/**
 * As `accumulate`. `estimates` has each group's total so far, with the first `estimated` rows in it, and takes in the others.
 * Says whether all their totals fit.
 */
export function accumulateIntegers(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  isProduct: bool,
  signed: bool,
  estimates: usize,
  estimated: i32,
): bool {
  for (let group = 0; group < groups; group++) setItem<i64>(totals, group, i64(isProduct));
  if (!signed) return run<u64>(isProduct, values, validity, rows, ids, totals, estimates, estimated);
  if (isProduct) return run<i64>(true, values, validity, rows, ids, totals, estimates, estimated);
  return inline.always(run<i64>(false, values, validity, rows, ids, totals, estimates, estimated));
}
