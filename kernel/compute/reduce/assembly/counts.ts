// Each adds float64 weights to float64 counts. Without weights, whose address is then 0, a value counts for 1.
import { ROUNDER } from "../../elementwise/assembly/lanes";
import { forTypes, Type } from "../../elementwise/assembly/loops";
import { at, put } from "../../runtime/assembly/layout";

function addTo(counts: usize, bin: usize, weights: usize, index: usize): void {
  put<f64>(counts, bin, at<f64>(counts, bin) + (weights ? at<f64>(weights, index) : 1));
}

/** The last bin that starts at or before the value. */
export function searchBins(edges: usize, bins: usize, value: f64): usize {
  let bin: usize = 0;
  for (; bins > 1; bins -= bins >> 1) bin += (bins >> 1) & (0 - usize(at<f64>(edges, bin + (bins >> 1)) <= value));
  return bin;
}

class CountBins {
  run<T>(count: usize, counts: usize, values: usize, weights: usize, bins: usize): void {
    const edges = counts + 8 * bins;
    const low = at<f64>(edges, 0);
    const high = at<f64>(edges, bins);
    const scale = (bins as f64) / (high - low);
    for (let i: usize = 0; i < count; i++) {
      const value = at<T>(values, i) as f64;
      if (!(value >= low && value <= high)) continue;
      // The guess is right for equal bins, but for rounding.
      let bin = min(reinterpret<u64>((value - low) * scale - 0.5 + ROUNDER) as usize, bins - 1);
      if (!(usize(value >= at<f64>(edges, bin)) & usize(value < at<f64>(edges, bin + 1)))) {
        bin = inline.always(searchBins(edges, bins, value));
      }
      inline.always(addTo(counts, bin, weights, i));
    }
  }
}

/** The edges of the bins lie right after their counts. */
export function countBins(type: Type, count: usize, counts: usize, values: usize, weights: usize, bins: usize): void {
  forTypes<CountBins>(type, count, counts, values, weights, bins);
}

let counted: usize = 0;

class CountIntegers {
  run<T>(count: usize, counts: usize, values: usize, weights: usize, bins: usize): void {
    let i: usize = 0;
    for (; i < count && (at<T>(values, i) as i64 as u64) < (bins as u64); i++) {
      inline.always(addTo(counts, at<T>(values, i) as usize, weights, i));
    }
    counted = i;
  }
}

/** Each value is its own bin. It stops at the first value that has none, and returns how many it counted. */
export function countIntegers(
  type: Type,
  count: usize,
  counts: usize,
  values: usize,
  weights: usize,
  bins: usize,
): usize {
  forTypes<CountIntegers>(type, count, counts, values, weights, bins);
  return counted;
}
