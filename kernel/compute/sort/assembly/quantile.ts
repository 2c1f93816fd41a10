// Exact quantiles of 8-byte numbers.
import { at, int32At, put } from "../../runtime/assembly/layout";
import { fractionBetween, interpolate, wholeBetween } from "./interpolate";
import { Kind, orderWordAt } from "./order-word";
import { moveNaNLast, sortRanks } from "./sort-values";

/** For more quantiles than this, sorting a group is quicker than selecting each. */
const MOST_SELECTED: usize = 4;

/** Below this, float64 holds every integer. */
const EXACT: f64 = 9007199254740992.0;

@unmanaged
class Request {
  kind: Kind;
  /** Whether the results are of the integers' own type. Otherwise they are float64. */
  isRounded: i32;
  skipsNaN: i32;
  fractions: usize;
  fractionCount: usize;
  /** The bytes from a result to that of the next group, and to that of the next fraction. */
  groupStride: usize;
  fractionStride: usize;
}

/** Stores the nearest integer. Halves go towards zero. */
function storeRounded<T>(out: usize, whole: T, fraction: f64): bool {
  store<T>(out, whole + <T>(fraction > 0.5 || (fraction == 0.5 && whole < 0)));
  return true;
}

/** Returns false if float64 loses more of the result than some of a fraction. */
function storeFloat<T>(out: usize, whole: T, fraction: f64): bool {
  store<f64>(out, <f64>whole + fraction);
  const magnitude = <u64>(whole < 0 ? -whole : whole);
  return <f64>magnitude < EXACT || (fraction == 0 && 64 - clz(magnitude) - ctz(magnitude) <= 53);
}

function storeBetween<T>(out: usize, low: T, high: T, share: f64, isRounded: bool): bool {
  if (!isFloat<T>()) {
    if (isRounded || <f64>low <= -EXACT || <f64>high >= EXACT) {
      const whole = wholeBetween<T>(low, high, share);
      const fraction = fractionBetween<T>(low, high, share);
      return isRounded ? storeRounded<T>(out, whole, fraction) : storeFloat<T>(out, whole, fraction);
    }
  }
  store<f64>(out, interpolate(<f64>low, <f64>high, share));
  return true;
}

function ofGroup<T>(request: Request, values: usize, length: usize, spare: usize, out: usize): bool {
  const present = moveNaNLast<T>(length, values);
  const count = request.skipsNaN || present == length ? present : 0;
  const isSorted = request.fractionCount > MOST_SELECTED;
  if (isSorted) sortRanks<T>(count, values, spare, 0, count);
  for (let wanted: usize = 0, settled: usize = 0; wanted < request.fractionCount; wanted++) {
    const result = out + wanted * request.fractionStride;
    store<f64>(result, NaN);
    if (count == 0) continue;
    const position = at<f64>(request.fractions, wanted) * <f64>(count - 1);
    const rank = <usize>position;
    // The values below the rank before this one stay there.
    const first = rank >= settled ? settled : 0;
    if (!isSorted) sortRanks<T>(count - first, values + 8 * first, spare, rank - first, rank - first + 2);
    settled = rank;
    const high = at<T>(values, <usize>ceil(position));
    if (!storeBetween<T>(result, at<T>(values, rank), high, position - <f64>rank, request.isRounded != 0)) return false;
  }
  return true;
}

/**
 * Reorders the values of each group, and returns whether float64 holds every result.
 * @param starts An int32 for where each group begins, and one for the end.
 * @param spare Holds the longest group.
 */
export function selectQuantiles(
  wanted: usize,
  values: usize,
  starts: usize,
  groups: i32,
  spare: usize,
  out: usize,
): bool {
  const request = changetype<Request>(wanted);
  let fits = true;
  for (let group = 0; fits && group < groups; group++, out += request.groupStride) {
    const first = values + 8 * <usize>int32At(starts, group);
    const length = <usize>(int32At(starts, group + 1) - int32At(starts, group));
    if (request.kind == Kind.Float64) fits = ofGroup<f64>(request, first, length, spare, out);
    else if (request.kind == Kind.Int64) fits = ofGroup<i64>(request, first, length, spare, out);
    else fits = ofGroup<u64>(request, first, length, spare, out);
  }
  return fits;
}

/**
 * Counts the values whose order words lie within `range` of `least`, by that distance shifted right.
 * @param sizes A float64 for each digit.
 * @param extremes The least and the greatest of those words so far.
 */
export function countDigits(
  kind: Kind,
  values: usize,
  count: usize,
  least: u64,
  range: u64,
  shift: i32,
  sizes: usize,
  extremes: usize,
): void {
  let lowest = at<u64>(extremes, 0);
  let highest = at<u64>(extremes, 1);
  for (const end = values + 8 * count; values < end; values += 8) {
    const word = inline.always(orderWordAt(kind, values));
    if (word - least > range) continue;
    const digit = <usize>((word - least) >> (<u64>shift));
    put<f64>(sizes, digit, at<f64>(sizes, digit) + 1);
    lowest = min(lowest, word);
    highest = max(highest, word);
  }
  put<u64>(extremes, 0, lowest);
  put<u64>(extremes, 1, highest);
}

/** Writes the order words that lie within `range` of `least`, and returns their number. */
export function collectWords(kind: Kind, values: usize, count: usize, least: u64, range: u64, out: usize): usize {
  let found: usize = 0;
  for (const end = values + 8 * count; values < end; values += 8) {
    const word = inline.always(orderWordAt(kind, values));
    put<u64>(out, found, word);
    found += usize(word - least <= range);
  }
  return found;
}

/** The word that has this rank. It reorders them. */
export function selectWord(words: usize, count: usize, spare: usize, rank: usize): u64 {
  sortRanks<u64>(count, words, spare, rank, rank + 1);
  return at<u64>(words, rank);
}
