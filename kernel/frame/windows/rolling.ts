// Rolling reductions of float64 values. Rows are cut into blocks as long as the window, so a window is the end of one
// block and the start of the next. Nothing is ever subtracted, so a huge value leaves no error behind it.
import { packBits } from "../../values/bits.ts";
import type { Column } from "../../values/column.ts";
import { sortedRows } from "../../values/sort.ts";
import { validityFrom } from "../../values/validity.ts";
import { presentRows, type Runs } from "./runs.ts";

export interface Rolling {
  readonly reduction: "count" | "sum" | "mean" | "min" | "max" | "var" | "quantile";
  readonly size: number;
  readonly minPeriods: number;
  /** The `ddof` of a variance, or the `q` of a quantile. */
  readonly parameter?: number;
}

interface Windows extends Runs {
  readonly size: number;
  readonly values: Float64Array;
  readonly present: Uint8Array;
  /** How many values each row's window has. */
  readonly counts: Int32Array;
  readonly results: Float64Array;
}

export function rolling(runs: Runs, { reduction, size, minPeriods, parameter = 0 }: Rolling): Column {
  const { column, starts, allocate } = runs;
  const { length } = column;
  const [values, present] = [column.values as Float64Array, presentRows(runs)];
  const [counts, results] = [allocate("int32", length) as Int32Array, allocate("float64", length) as Float64Array];
  const isKept = allocate("uint8", length) as Uint8Array;
  const counted = reduction === "count" ? (allocate("uint8", length) as Uint8Array).fill(1) : present;
  // As in pandas, an infinity is left out like a missing value.
  if (reduction !== "count")
    for (let row = 0; row < length; row++) present[row] &= Number(Number.isFinite(values[row]));
  countWindows(starts, size, counted, counts);

  const windows = { ...runs, size, values, present, counts, results };
  if (reduction === "count") countWindows(starts, size, present, results);
  else if (reduction === "var") variances(windows, parameter);
  else if (reduction === "quantile") quantiles(windows, parameter);
  else totals(windows, reduction === "min" ? -1 : 1, reduction === "min" || reduction === "max");
  if (reduction === "mean") for (let row = 0; row < length; row++) results[row] /= counts[row];

  const fewest = Math.max(minPeriods, reduction === "var" ? parameter + 1 : Number(reduction !== "sum"));
  for (let row = 0; row < length; row++) isKept[row] = Number(counts[row] >= fewest);
  return { type: column.type, length, validity: validityFrom(isKept, allocate), values: results };
}

function countWindows(starts: Int32Array, size: number, flags: Uint8Array, counts: Int32Array | Float64Array): void {
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let row = start, count = 0; row < end; row++) {
      counts[row] = count += flags[row] - (row - size >= start ? flags[row - size] : 0);
    }
  }
}

/** Sums, or the greatest of the values times `sign`. */
function totals({ starts, size, values, present, results }: Windows, sign: number, isExtreme: boolean): void {
  const nothing = isExtreme ? -Infinity : 0;
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let block = start; block < end; block += size) {
      const stop = Math.min(block + size, end);
      for (let row = block, total = nothing; row < stop; row++) {
        const value = present[row] ? sign * values[row] : nothing;
        total = isExtreme ? Math.max(total, value) : total + value;
        results[row] = sign * total;
      }
      for (let row = block - 1, total = nothing; row > block - size && row >= start; row--) {
        const value = present[row] ? sign * values[row] : nothing;
        total = isExtreme ? Math.max(total, value) : total + value;
        const last = row + size - 1;
        if (last < stop)
          results[last] = isExtreme ? sign * Math.max(total, sign * results[last]) : total + results[last];
      }
    }
  }
}

/** Welford's updates from each block's border outwards, then Chan's merge of a window's two parts. */
function variances({ starts, size, values, present, counts, results, allocate }: Windows, ddof: number): void {
  const means = allocate("float64", results.length) as Float64Array;
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let block = start; block < end; block += size) {
      const stop = Math.min(block + size, end);
      for (let row = block, count = 0, mean = 0, squares = 0; row < stop; row++) {
        if (present[row]) {
          const gap = values[row] - mean;
          mean += gap / ++count;
          squares += gap * (values[row] - mean);
        }
        means[row] = mean;
        results[row] = squares;
      }
      for (let row = block - 1, count = 0, mean = 0, squares = 0; row > block - size && row >= start; row--) {
        if (present[row]) {
          const gap = values[row] - mean;
          mean += gap / ++count;
          squares += gap * (values[row] - mean);
        }
        const last = row + size - 1;
        if (last >= stop || count === 0) continue;
        const apart = counts[last] > count ? mean - means[last] : 0;
        results[last] += squares + (apart * apart * count * (counts[last] - count)) / counts[last];
      }
    }
  }
  for (let row = 0; row < results.length; row++) results[row] /= counts[row] - ddof;
}

/** A Fenwick tree over the values' ranks says which are in the window, and finds the nth of those. */
function quantiles({ column, starts, size, values, present, counts, results, allocate }: Windows, q: number): void {
  const { length } = column;
  const sorted = sortedRows({ length, columns: [{ ...column, validity: packBits(present, allocate) }] });
  const [ranks, tree] = [allocate("int32", length), allocate("int32", length + 1).fill(0 as never)] as Int32Array[];
  for (let rank = 0; rank < length; rank++) ranks[sorted[rank]] = rank + 1;
  const change = (row: number, by: number): void => {
    if (present[row]) for (let at = ranks[row]; at <= length; at += at & -at) tree[at] += by;
  };
  const nth = (before: number): number => {
    let at = 0;
    for (let step = 1 << (31 - Math.clz32(length)); step > 0; step >>= 1) {
      if (at + step <= length && tree[at + step] <= before) before -= tree[(at += step)];
    }
    return values[sorted[at]];
  };
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let row = start; row < end; row++) {
      change(row, 1);
      if (row - size >= start) change(row - size, -1);
      if (counts[row] === 0) continue;
      const place = q * (counts[row] - 1);
      const [low, share] = [nth(Math.floor(place)), place % 1];
      results[row] = share === 0 ? low : low + share * (nth(Math.ceil(place)) - low);
    }
    for (let row = Math.max(start, end - size); row < end; row++) change(row, -1);
  }
}
