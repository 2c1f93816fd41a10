// The one sort, an MSD radix sort in place. Values are scattered into buckets that divide their own range, large buckets
// are scattered again, and an insertion sort ends the work. To select ranks, only the buckets that hold them go on.
import { acrossLanes } from "../../reduce/assembly/folds";
import { ROUNDER } from "../../elementwise/assembly/lanes";
import { forTypes, the, Type } from "../../elementwise/assembly/loops";
import { Maximum, Minimum } from "../../elementwise/assembly/operators";
import { at, put } from "../../runtime/assembly/layout";
import { orderWord } from "./order-word";

/** A larger bucket fills a vector, whatever its type. */
const LARGEST_LEFT: usize = 24;
const WIDEST_DIGIT: usize = 12;
/** Values that do not fit in the cache go to fewer buckets, so that the end of each bucket stays there. */
const MOST_CACHED: usize = 1 << 16;
const UNCACHED_DIGIT: usize = 10;
/** Every level but the first takes at least five bits off the range. */
const LEVELS = 16;
const ENDS = memory.data((LEVELS * 4) << (WIDEST_DIGIT as i32), 16);

class ByBits {
  @inline of<T>(value: T, least: T, shift: u64, _scale: f64): usize {
    return ((orderWord<T>(value) - orderWord<T>(least)) >> shift) as usize;
  }
}

/** Floats are most often spread far more evenly than their bits are. */
class ByValue {
  @inline of<T>(value: T, least: T, _shift: u64, scale: f64): usize {
    return reinterpret<u64>(((value as f64) - (least as f64)) * scale + ROUNDER) as usize;
  }
}

/** Turns the sizes of buckets into where they start, four at a time. Returns whether any is too large to be left. */
function placeBuckets(sizes: usize, buckets: usize): bool {
  const zeros = i32x4.splat(0);
  const end = sizes + 4 * buckets;
  let largest = zeros;
  let before = zeros;
  do {
    const four = v128.load(sizes);
    let sums = i32x4.add(four, i32x4.shuffle(zeros, four, 3, 4, 5, 6));
    sums = i32x4.add(i32x4.add(sums, i32x4.shuffle(zeros, sums, 2, 3, 4, 5)), before);
    v128.store(sizes, i32x4.sub(sums, four));
    before = i32x4.shuffle(sums, sums, 3, 3, 3, 3);
    largest = i32x4.max_s(largest, four);
  } while ((sizes += 16) < end);
  return v128.any_true(i32x4.gt_s(largest, i32x4.splat(LARGEST_LEFT as i32)));
}

/** Leaves where each bucket ends in `ends`, and returns whether any is too large to be left. */
function scatter<T, Digit>(
  values: usize,
  spare: usize,
  count: usize,
  ends: usize,
  buckets: usize,
  least: T,
  shift: u64,
  scale: f64,
): bool {
  const end = values + count * sizeof<T>();
  for (let bucket: usize = 0; bucket < buckets; bucket += 4) v128.store(ends + 4 * bucket, i32x4.splat(0));
  let next = values;
  do {
    const counter = ends + 4 * the<Digit>().of<T>(load<T>(next), least, shift, scale);
    store<usize>(counter, load<usize>(counter) + 1);
  } while ((next += sizeof<T>()) < end);
  const hasLarge = inline.always(placeBuckets(ends, buckets));
  next = values;
  do {
    const value = load<T>(next);
    const counter = ends + 4 * the<Digit>().of<T>(value, least, shift, scale);
    const place = load<usize>(counter);
    store<usize>(counter, place + 1);
    put<T>(spare, place, value);
  } while ((next += sizeof<T>()) < end);
  memory.copy(values, spare, count * sizeof<T>());
  return hasLarge;
}

function ascends<T>(values: usize, count: usize): bool {
  for (let i: usize = 1; i < count; i++) if (at<T>(values, i) < at<T>(values, i - 1)) return false;
  return true;
}

/** Orders the stretch from `start` to `end`, but for the buckets that have none of the ranks. */
function arrange<T>(values: usize, spare: usize, start: usize, end: usize, from: usize, to: usize, level: usize): void {
  const count = end - start;
  const first = values + start * sizeof<T>();
  if (ascends<T>(first, count)) return;
  const last = values + end * sizeof<T>() - 16;
  let lows = v128.load(last);
  let highs = lows;
  for (let next = first; next < last; next += 16) {
    lows = the<Minimum>().lanes<T>(lows, v128.load(next));
    highs = the<Maximum>().lanes<T>(highs, v128.load(next));
  }
  const least = acrossLanes<Minimum, T>(lows);
  const greatest = acrossLanes<Maximum, T>(highs);

  const ends = ENDS + ((4 * level) << WIDEST_DIGIT);
  const bits = min<usize>(32 - clz<usize>(count), count > MOST_CACHED ? UNCACHED_DIGIT : WIDEST_DIGIT);
  let buckets = (1 as usize) << bits;
  const scale = ((buckets - 1) as f64) / ((greatest as f64) - (least as f64));
  let hasLarge: bool;
  if (isFloat<T>() && level == 0 && scale > 0 && scale < Infinity) {
    hasLarge = scatter<T, ByValue>(first, spare, count, ends, buckets, least, 0, scale);
  } else {
    const range = orderWord<T>(greatest) - orderWord<T>(least);
    const shift = max<i64>(64 - (clz<u64>(range) as i64) - (bits as i64), 0) as u64;
    buckets = ((range >> shift) as usize) + 1;
    hasLarge = scatter<T, ByBits>(first, spare, count, ends, buckets, least, shift, 0);
    if (shift == 0) return;
  }
  let unordered = start;
  for (let bucket: usize = 0, low = start; hasLarge && bucket < buckets; bucket++) {
    const high = start + at<usize>(ends, bucket);
    if (high - low > LARGEST_LEFT && high > from && low < to) {
      orderSmallBuckets<T>(values, unordered, low, from, to);
      arrange<T>(values, spare, low, high, from, to, level + 1);
      unordered = high;
    }
    low = high;
  }
  orderSmallBuckets<T>(values, unordered, end, from, to);
}

/** A small bucket that has one of the ranks lies wholly within its own size of them. */
function orderSmallBuckets<T>(values: usize, start: usize, end: usize, from: usize, to: usize): void {
  start = max(start, from - min(from, LARGEST_LEFT));
  end = min(end, to + LARGEST_LEFT);
  if (start + 1 < end) insertionSort<T>(values + start * sizeof<T>(), end - start);
}

/** Of two equal values, such as the two zeros, this gives the first and `greater` the second. */
function lesser<T>(a: T, b: T): T {
  return isFloat<T>() ? v128.extract_lane<T>(v128.pmin<T>(v128.splat<T>(a), v128.splat<T>(b)), 0) : select(b, a, b < a);
}

function greater<T>(a: T, b: T): T {
  return isFloat<T>() ? v128.extract_lane<T>(v128.pmax<T>(v128.splat<T>(b), v128.splat<T>(a)), 0) : select(a, b, b < a);
}

/** Nearly every value is within two places of its own, so it passes the two before it without a branch. */
function insertionSort<T>(values: usize, count: usize): void {
  let second = lesser<T>(at<T>(values, 0), at<T>(values, 1));
  let last = greater<T>(at<T>(values, 0), at<T>(values, 1));
  for (let i: usize = 2; i < count; i++) {
    const next = at<T>(values, i);
    const passing = inline.always(lesser<T>(last, next));
    const value = inline.always(lesser<T>(second, passing));
    last = inline.always(greater<T>(last, next));
    second = inline.always(greater<T>(second, passing));
    let place = i - 2;
    for (; place > 0 && at<T>(values, place - 1) > value; place--) put<T>(values, place, at<T>(values, place - 1));
    put<T>(values, place, value);
  }
  put<T>(values, count - 2, second);
  put<T>(values, count - 1, last);
}

/** Takes no NaN. The values of the ranks `from` up to `to` go to their places, with the others on their sides. */
export function sortRanks<T>(count: usize, values: usize, spare: usize, from: usize, to: usize): void {
  if (count > LARGEST_LEFT) arrange<T>(values, spare, 0, count, from, to, 0);
  else if (count > 1) insertionSort<T>(values, count);
}

/** It may look at the rest of the last vector too. */
function mayHaveNaN<T>(count: usize, values: usize): bool {
  let found = i64x2.splat(0);
  for (const end = values + count * sizeof<T>(); values < end; values += 16) {
    found = v128.or(found, v128.ne<T>(v128.load(values), v128.load(values)));
  }
  return v128.any_true(found);
}

/** Returns how many values are not NaN. */
export function moveNaNLast<T>(count: usize, values: usize): usize {
  if (!isFloat<T>() || !mayHaveNaN<T>(count, values)) return count;
  let present: usize = 0;
  for (let i: usize = 0; i < count; i++) {
    const value = at<T>(values, i);
    put<T>(values, present, value);
    present += usize(value == value);
  }
  for (let i = present; i < count; i++) put<T>(values, i, NaN as T);
  return present;
}

class SortLanes {
  run<T>(count: usize, values: usize, spare: usize, length: usize, _c: usize): void {
    for (const end = values + count * sizeof<T>(); values < end; values += length * sizeof<T>()) {
      const present = moveNaNLast<T>(length, values);
      sortRanks<T>(present, values, spare, 0, present);
    }
  }
}

/** Sorts each stretch of `length` values, NaN last. `spare` holds one stretch. */
export function sortLanes(type: Type, count: usize, values: usize, spare: usize, length: usize): void {
  forTypes<SortLanes>(type, count, values, spare, length);
}

let kept: usize = 0;

class DropRepeats {
  run<T>(count: usize, values: usize, _a: usize, _b: usize, _c: usize): void {
    let length: usize = 1;
    for (let i: usize = 1, before = at<T>(values, 0); i < count && before == before; i++) {
      const value = at<T>(values, i);
      put<T>(values, length, value);
      length += usize(value != before);
      before = value;
    }
    kept = length;
  }
}

/** Keeps one of each of some sorted values, and returns how many that is. */
export function dropRepeats(type: Type, count: usize, values: usize): usize {
  forTypes<DropRepeats>(type, count, values, 0, 0);
  return kept;
}
