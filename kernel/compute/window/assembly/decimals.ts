// Cumulative windows of decimals, which are 128-bit integers with the low word first.
import { GREATEST, SUM } from "./folds";
import { bitAt, item } from "./groups";

/** 10^38, which no decimal reaches. */
const LIMIT_HIGH: u64 = 0x4b3b4ca85a86c47a;
const LIMIT_LOW: u64 = 0x098a224000000000;

function fits(low: u64, high: i64): bool {
  const sizeLow: u64 = high < 0 ? 0 - low : low;
  const sizeHigh = <u64>(high < 0 ? ~high + i64(low == 0) : high);
  return sizeHigh < LIMIT_HIGH || (sizeHigh == LIMIT_HIGH && sizeLow < LIMIT_LOW);
}

/** As `accumulate`, but `totals` always has room for a group, and there is no product. Says whether every sum fits. */
export function accumulateDecimals(
  values: usize,
  validity: usize,
  rows: i32,
  ids: usize,
  totals: usize,
  groups: i32,
  fold: i32,
): bool {
  for (let group = 0; group < groups; group++) {
    store<u64>(totals + (group << 4), 0);
    store<i64>(totals + (group << 4), fold == SUM ? 0 : fold == GREATEST ? i64.MIN_VALUE : i64.MAX_VALUE, 8);
  }
  for (let row = 0; row < rows; row++) {
    if (!bitAt(validity, row)) continue;
    const total = totals + (ids == 0 ? 0 : item<i32>(ids, row) << 4);
    const value = values + (row << 4);
    let low = load<u64>(total);
    let high = load<i64>(total, 8);
    const ownLow = load<u64>(value);
    const ownHigh = load<i64>(value, 8);
    if (fold == SUM) {
      low += ownLow;
      high += ownHigh + i64(low < ownLow);
      if (!fits(low, high)) return false;
    } else if ((ownHigh > high || (ownHigh == high && ownLow > low)) == (fold == GREATEST)) {
      low = ownLow;
      high = ownHigh;
    }
    store<u64>(total, low);
    store<i64>(total, high, 8);
    store<u64>(value, low);
    store<i64>(value, high, 8);
  }
  return true;
}
