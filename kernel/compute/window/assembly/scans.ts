// Running sums, products and extremes: down the lanes of an array, and down a column with missing values and groups.
import { forWidths, Type } from "../../elementwise/assembly/loops";
import { isMissing } from "../../runtime/assembly/layout";
import { scanDecimals } from "./decimals";
import { item, setItem } from "./groups";
import { Op } from "./scan-ops";

function combined<T>(op: Op, total: T, value: T): T {
  if (op == Op.Sum) return (total + value) as T;
  if (op == Op.Product) return (total * value) as T;
  return (op == Op.Max ? value > total : value < total) ? value : total;
}

// `forWidths` passes on only so many arguments.
let slabRows: usize = 0;
let laneOp = Op.Sum;

class Lanes {
  run<T>(count: usize, out: usize, values: usize, running: usize, width: usize): void {
    if (laneOp == Op.Sum) inline.always(scanSlabs<T>(Op.Sum, count, out, values, running, width));
    else inline.always(scanSlabs<T>(Op.Product, count, out, values, running, width));
  }
}

function scanSlabs<T>(op: Op, count: usize, out: usize, values: usize, running: usize, width: usize): void {
  const rowBytes = width * sizeof<T>();
  const distance = values - out;
  for (const end = out + count * sizeof<T>(); out < end; running += rowBytes) {
    const slabEnd = out + slabRows * rowBytes;
    if (width == 1) {
      let total = load<T>(running);
      do store<T>(out, (total = inline.always(combined<T>(op, total, load<T>(out + distance)))));
      while ((out += sizeof<T>()) < slabEnd);
      store<T>(running, total);
      continue;
    }
    for (let column: usize = 0; column < rowBytes; column += sizeof<T>(), out += sizeof<T>()) {
      store<T>(out, inline.always(combined<T>(op, load<T>(running + column), load<T>(out + distance))));
    }
    for (; out < slabEnd; out += sizeof<T>()) {
      store<T>(out, inline.always(combined<T>(op, load<T>(out - rowBytes), load<T>(out + distance))));
    }
    memory.copy(running, slabEnd - rowBytes, rowBytes);
  }
}

/**
 * Sums or multiplies down the columns of slabs that each have `rows` rows of `width` values.
 * @param running A row for each slab: the values that it starts from, and afterwards those that it ends with.
 */
export function scanLanes(
  type: Type,
  op: Op,
  count: usize,
  out: usize,
  values: usize,
  running: usize,
  rows: usize,
  width: usize,
): void {
  slabRows = rows;
  laneOp = op;
  forWidths<Lanes>(type, count, out, values, running, width);
}

/** An integer total that wrapped is off by a multiple of 2^64, and its estimate by far less than this. */
const WRAPPED: f64 = 4e18;

function scanRows<T>(
  op: Op,
  rows: i32,
  out: usize,
  values: usize,
  validity: usize,
  ids: usize,
  totals: usize,
  groups: i32,
  estimates: usize,
  estimated: i32,
): bool {
  const least = isFloat<T>() ? <T>-Infinity : isSigned<T>() ? <T>i64.MIN_VALUE : <T>0;
  const most = isFloat<T>() ? <T>Infinity : isSigned<T>() ? <T>i64.MAX_VALUE : <T>u64.MAX_VALUE;
  const identity = op == Op.Sum ? <T>0 : op == Op.Product ? <T>1 : op == Op.Max ? least : most;
  for (let group = 0; group < groups; group++) setItem<T>(totals, group, identity);
  let total = identity;
  let estimate = estimates == 0 ? 0 : load<f64>(estimates);
  let fits = true;
  for (let row = 0; row < rows; row++) {
    const isSkipped = inline.always(isMissing(validity, row));
    const value = select<T>(identity, item<T>(values, row), isSkipped);
    const group = ids == 0 ? 0 : item<i32>(ids, row);
    if (ids != 0) total = item<T>(totals, group);
    total = inline.always(combined<T>(op, total, value));
    if (ids != 0) setItem<T>(totals, group, total);
    setItem<T>(out, row, total);
    if (isFloat<T>() || estimates == 0 || row < estimated) continue;
    if (ids != 0) estimate = item<f64>(estimates, group);
    estimate = inline.always(combined<f64>(op, estimate, <f64>value));
    setItem<f64>(estimates, group, estimate);
    if (abs(estimate - <f64>total) > WRAPPED && !isSkipped) fits = false;
  }
  return fits;
}

/**
 * Scans the present values of a 64-bit type, or with a `type` of -1 decimals. Says whether every total fits the type.
 * @param ids Each row's group, or 0 if there is only one. `totals` is memory for a value of each.
 * @param estimates Unless it is 0, each group's total of integers so far as a float, with the first `estimated` rows in it.
 * It takes in the others.
 */
export function scanColumn(
  type: i32,
  op: Op,
  rows: i32,
  out: usize,
  values: usize,
  validity: usize,
  ids: usize,
  totals: usize,
  groups: i32,
  estimates: usize,
  estimated: i32,
): bool {
  if (type == Type.Float64) return scanRows<f64>(op, rows, out, values, validity, ids, totals, groups, 0, 0);
  if (type == Type.Int64)
    return scanRows<i64>(op, rows, out, values, validity, ids, totals, groups, estimates, estimated);
  if (type == Type.Uint64)
    return scanRows<u64>(op, rows, out, values, validity, ids, totals, groups, estimates, estimated);
  return scanDecimals(op, rows, out, values, validity, ids, totals, groups);
}
