// Sorts values in place, by distribution. They are scattered into buckets that divide their own range, large buckets are
// scattered again, and one insertion sort ends the work. To select ranks, only the buckets that hold them go on.
import { acrossLanes } from "../../reduce/assembly/folds";
import { ROUNDER } from "../../elementwise/assembly/lanes";
import { forTypes, the, Type } from "../../elementwise/assembly/loops";
import { Maximum, Minimum } from "../../elementwise/assembly/operators";
import { at, put } from "../../runtime/assembly/layout";
import { orderWord } from "./order-word";

/** A larger bucket fills a vector, whatever its type. */
const LARGEST_LEFT: usize = 24;
const WIDEST_DIGIT: usize = 12;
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
  memory.fill(ends, 0, 4 * buckets);
  let next = values;
  do {
    const counter = ends + 4 * the<Digit>().of<T>(load<T>(next), least, shift, scale);
    store<usize>(counter, load<usize>(counter) + 1);
  } while ((next += sizeof<T>()) < end);
  let hasLarge: usize = 0;
  for (let bucket: usize = 0, start: usize = 0; bucket < buckets; bucket++) {
    const size = at<usize>(ends, bucket);
    put<usize>(ends, bucket, start);
    start += size;
    hasLarge |= usize(size > LARGEST_LEFT);
  }
  next = values;
  do {
    const value = load<T>(next);
    const counter = ends + 4 * the<Digit>().of<T>(value, least, shift, scale);
    const place = load<usize>(counter);
    store<usize>(counter, place + 1);
    put<T>(spare, place, value);
  } while ((next += sizeof<T>()) < end);
  memory.copy(values, spare, count * sizeof<T>());
  return hasLarge != 0;
}

/** Orders the stretch from `start` to `end`, but for small buckets and those that have none of the ranks. */
function arrange<T>(values: usize, spare: usize, start: usize, end: usize, from: usize, to: usize, level: usize): void {
  const count = end - start;
  const first = values + start * sizeof<T>();
  const last = values + end * sizeof<T>() - 16;
  let lows = v128.load(last);
  let highs = lows;
  for (let next = first; next < last; next += 16) {
    lows = the<Minimum>().lanes<T>(lows, v128.load(next));
    highs = the<Maximum>().lanes<T>(highs, v128.load(next));
  }
  const least = acrossLanes<Minimum, T>(lows);
  const greatest = acrossLanes<Maximum, T>(highs);
  if (least == greatest) return;

  const ends = ENDS + ((4 * level) << WIDEST_DIGIT);
  const bits = min<usize>(32 - clz<usize>(count), WIDEST_DIGIT);
  let buckets = (1 as usize) << bits;
  const scale = ((buckets - 1) as f64) / ((greatest as f64) - (least as f64));
  if (isFloat<T>() && level == 0 && scale > 0 && scale < Infinity) {
    if (!scatter<T, ByValue>(first, spare, count, ends, buckets, least, 0, scale)) return;
  } else {
    const range = orderWord<T>(greatest) - orderWord<T>(least);
    const shift = max<i64>(64 - (clz<u64>(range) as i64) - (bits as i64), 0) as u64;
    buckets = ((range >> shift) as usize) + 1;
    if (!scatter<T, ByBits>(first, spare, count, ends, buckets, least, shift, 0) || shift == 0) return;
  }
  for (let bucket: usize = 0, low = start; bucket < buckets; bucket++) {
    const high = start + at<usize>(ends, bucket);
    if (high - low > LARGEST_LEFT && high > from && low < to) arrange<T>(values, spare, low, high, from, to, level + 1);
    low = high;
  }
}

function insertionSort<T>(first: usize, end: usize): void {
  for (let next = first + sizeof<T>(); next < end; next += sizeof<T>()) {
    const value = load<T>(next);
    let place = next;
    for (; place > first && load<T>(place - sizeof<T>()) > value; place -= sizeof<T>()) {
      store<T>(place, load<T>(place - sizeof<T>()));
    }
    store<T>(place, value);
  }
}

/** Takes no NaN. The values of the ranks `from` up to `to` go to their places, with the others on their sides. */
export function sortRanks<T>(count: usize, values: usize, spare: usize, from: usize, to: usize): void {
  if (count > LARGEST_LEFT) arrange<T>(values, spare, 0, count, from, to, 0);
  const first = from - min(from, LARGEST_LEFT);
  insertionSort<T>(values + first * sizeof<T>(), values + min(to + LARGEST_LEFT, count) * sizeof<T>());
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
