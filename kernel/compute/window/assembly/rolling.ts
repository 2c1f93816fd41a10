// Rolling reductions of float64 values. Rows are cut into blocks as long as the window, so a window is the end of one
// block and the start of the next. Nothing is ever subtracted, so a huge value leaves no error behind it.
import { bitAt, item, setItem } from "./groups";

/** Copies the values with NaN in place of the missing ones, as the reductions take them. */
export function blankMissing(out: usize, values: usize, validity: usize, rows: i32): void {
  for (let row = 0; row < rows; row++)
    setItem<i64>(out, row, select<i64>(item<i64>(values, row), -1, bitAt(validity, row)));
}

/** Writes how many present values each window has, as int32. A `validity` of 0 has them all present. */
export function countWindows(counts: usize, validity: usize, starts: usize, runs: i32, size: i32): void {
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    for (let row = start, end = item<i32>(starts, run + 1), count = 0; row < end; row++) {
      count += validity == 0 ? 1 : bitAt(validity, row);
      if (row - start >= size) count -= validity == 0 ? 1 : bitAt(validity, row - size);
      setItem<i32>(counts, row, count);
    }
  }
}

/** The value of a row, or 0 if it is missing. */
function addend(values: usize, row: i32): f64 {
  const value = v128.load64_splat(values + 8 * row);
  return f64x2.extract_lane(v128.and(value, f64x2.eq(value, value)), 0);
}

export function windowSums(values: usize, results: usize, starts: usize, runs: i32, size: i32): void {
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    const end = item<i32>(starts, run + 1);
    for (let block = start; block < end; block += size) {
      const stop = block + min(size, end - block);
      for (let row = block, total: f64 = 0; row < stop; row++)
        setItem<f64>(results, row, (total += addend(values, row)));
      for (let row = block - 1, total: f64 = 0; row > block - size && row >= start; row--) {
        total += addend(values, row);
        const last = row + size - 1;
        if (last < stop) setItem<f64>(results, last, total + item<f64>(results, last));
      }
    }
  }
}

/** The greater of two, or the first if the second is NaN. */
function greater(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

/** The greatest values, or with a `sign` of -1 the least. */
export function windowExtremes(values: usize, results: usize, starts: usize, runs: i32, size: i32, sign: f64): void {
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    const end = item<i32>(starts, run + 1);
    for (let block = start; block < end; block += size) {
      const stop = block + min(size, end - block);
      for (let row = block, best: f64 = -Infinity; row < stop; row++) {
        best = greater(best, sign * item<f64>(values, row));
        setItem<f64>(results, row, sign * best);
      }
      for (let row = block - 1, best: f64 = -Infinity; row > block - size && row >= start; row--) {
        best = greater(best, sign * item<f64>(values, row));
        const last = row + size - 1;
        if (last < stop) setItem<f64>(results, last, sign * greater(best, sign * item<f64>(results, last)));
      }
    }
  }
}

/** Sums of squared deviations: Welford's updates from each block's border outwards, then Chan's merge of the two parts. */
export function windowVariances(
  values: usize,
  results: usize,
  starts: usize,
  runs: i32,
  size: i32,
  counts: usize,
  means: usize,
): void {
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    const end = item<i32>(starts, run + 1);
    for (let block = start; block < end; block += size) {
      const stop = block + min(size, end - block);
      for (let row = block, count: f64 = 0, mean: f64 = 0, squares: f64 = 0; row < stop; row++) {
        const value = item<f64>(values, row);
        if (!isNaN(value)) {
          const gap = value - mean;
          // The reciprocal does not wait for the last mean, as a division would.
          mean += gap * (1 / ++count);
          squares += gap * (value - mean);
        }
        setItem<f64>(means, row, mean);
        setItem<f64>(results, row, squares);
      }
      for (
        let row = block - 1, count: f64 = 0, mean: f64 = 0, squares: f64 = 0;
        row > block - size && row >= start;
        row--
      ) {
        const value = item<f64>(values, row);
        if (!isNaN(value)) {
          const gap = value - mean;
          mean += gap * (1 / ++count);
          squares += gap * (value - mean);
        }
        const last = row + size - 1;
        if (last >= stop || count == 0) continue;
        const all = <f64>item<i32>(counts, last);
        const apart = all > count ? mean - item<f64>(means, last) : 0;
        setItem<f64>(results, last, item<f64>(results, last) + squares + (apart * apart * count * (all - count)) / all);
      }
    }
  }
}

/** Divides each result by its count less `ddof`, unless that is negative. Then writes whether it is present, as a byte. */
export function finishWindows(results: usize, counts: usize, rows: i32, ddof: i32, fewest: i32, present: usize): void {
  for (let row = 0; row < rows; row++) {
    const count = item<i32>(counts, row);
    let result = item<f64>(results, row);
    if (ddof >= 0) setItem<f64>(results, row, (result /= <f64>(count - ddof)));
    store<u8>(present + row, (<i32>(count >= fewest)) & (<i32>!isNaN(result)));
  }
}
