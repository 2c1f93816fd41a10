// Scans of decimals, which are 128-bit integers with the low word first.
import { isMissing } from "../../runtime/assembly/layout";
import { item } from "./groups";
import { Op } from "./scan-ops";

/** 10^38, which no decimal reaches. */
const LIMIT_HIGH: u64 = 0x4b3b4ca85a86c47a;
const LIMIT_LOW: u64 = 0x098a224000000000;

function fits(low: u64, high: i64): bool {
  const sizeLow: u64 = high < 0 ? 0 - low : low;
  const sizeHigh = <u64>(high < 0 ? ~high + i64(low == 0) : high);
  return sizeHigh < LIMIT_HIGH || (sizeHigh == LIMIT_HIGH && sizeLow < LIMIT_LOW);
}

/** As `scanColumn`, with no product. */
export function scanDecimals(
  op: Op,
  rows: i32,
  out: usize,
  values: usize,
  validity: usize,
  ids: usize,
  totals: usize,
  groups: i32,
): bool {
  for (let group = 0; group < groups; group++) {
    store<u64>(totals + (group << 4), 0);
    store<i64>(totals + (group << 4), op == Op.Sum ? 0 : op == Op.Max ? i64.MIN_VALUE : i64.MAX_VALUE, 8);
  }
  for (let row = 0; row < rows; row++) {
    if (isMissing(validity, row)) continue;
    const total = totals + (ids == 0 ? 0 : item<i32>(ids, row) << 4);
    const value = values + (row << 4);
    let low = load<u64>(total);
    let high = load<i64>(total, 8);
    const ownLow = load<u64>(value);
    const ownHigh = load<i64>(value, 8);
    if (op == Op.Sum) {
      low += ownLow;
      high += ownHigh + i64(low < ownLow);
      if (!fits(low, high)) return false;
    } else if ((ownHigh > high || (ownHigh == high && ownLow > low)) == (op == Op.Max)) {
      low = ownLow;
      high = ownHigh;
    }
    store<u64>(total, low);
    store<i64>(total, high, 8);
    store<u64>(out + (row << 4), low);
    store<i64>(out + (row << 4), high, 8);
  }
  return true;
}
