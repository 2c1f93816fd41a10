// Searches keys that ascend within groups. `starts` has an int32 for where each group begins, and one for the end.
import { at, put } from "../../runtime/assembly/layout";
import { Kind } from "./order-word";

const BACKWARD = 0;
const FORWARD = 1;

/** A search looks no farther than this past the one before it, and then bisects the whole group. */
const FARTHEST_STEP = 64;

function ascends<T>(keys: usize, starts: usize, groups: i32): bool {
  for (let group = 0; group < groups; group++) {
    const end = at<i32>(starts, group + 1);
    for (let row = at<i32>(starts, group) + 1; row < end; row++) {
      if (isBefore<T>(at<T>(keys, row), at<T>(keys, row - 1), false)) return false;
    }
  }
  return true;
}

/** A vector holds a decimal's two words. */
function isBefore<T>(key: T, sought: T, orEqual: bool): bool {
  if (!isVector<T>()) return orEqual ? key <= sought : key < sought;
  else if (highWord(key) != highWord(sought)) return highWord(key) < highWord(sought);
  else return isBefore<u64>(lowWord(key), lowWord(sought), orEqual);
}

function lowWord(decimal: v128): u64 {
  return i64x2.extract_lane(decimal, 0);
}

function highWord(decimal: v128): i64 {
  return i64x2.extract_lane(decimal, 1);
}

/** The end of the keys that are before `sought`. Values mostly come in order, so it is likely just past `hint`. */
function endOfBefore<T>(keys: usize, start: i32, end: i32, hint: i32, sought: T, orEqual: bool): i32 {
  if (hint > start && hint + 3 <= end) {
    const near =
      i32(isBefore<T>(at<T>(keys, hint - 1), sought, orEqual)) +
      i32(isBefore<T>(at<T>(keys, hint), sought, orEqual)) +
      i32(isBefore<T>(at<T>(keys, hint + 1), sought, orEqual)) +
      i32(isBefore<T>(at<T>(keys, hint + 2), sought, orEqual));
    // If none or all of the four are before it, the end may lie farther off.
    if (near & 3) return hint - 1 + near;
  }
  return search<T>(keys, start, end, hint, sought, orEqual);
}

function search<T>(keys: usize, start: i32, end: i32, hint: i32, sought: T, orEqual: bool): i32 {
  if (hint == start || isBefore<T>(at<T>(keys, hint - 1), sought, orEqual)) {
    for (let step = 1, low = hint; step <= FARTHEST_STEP; low += step, step <<= 2) {
      if (low + step <= end && isBefore<T>(at<T>(keys, low + step - 1), sought, orEqual)) continue;
      start = low;
      end = min(end, low + step - 1);
      break;
    }
  }
  while (start < end) {
    const middle = (start + end) >>> 1;
    const isPast = isBefore<T>(at<T>(keys, middle), sought, orEqual);
    start = select<i32>(middle + 1, start, isPast);
    end = select<i32>(end, middle, isPast);
  }
  return start;
}

/** An exact distance, as a word. Floats that are not negative have the order of their bits. Equal infinities are 0 apart. */
function gap<T, Gap>(earlier: T, later: T): Gap {
  if (isVector<T>()) {
    const borrow = i64(lowWord(later) < lowWord(earlier));
    return gapOf<Gap>(lowWord(later) - lowWord(earlier), highWord(later) - highWord(earlier) - borrow);
  } else if (isFloat<T>()) return earlier == later ? 0 : reinterpret<u64>(<f64>later - <f64>earlier);
  else return <u64>later - <u64>earlier;
}

/** A distance between decimals has two words and no sign. Its top bit is flipped, so that it compares as they do. */
function gapOf<Gap>(low: u64, high: u64): Gap {
  if (isVector<Gap>()) return i64x2(low, high ^ i64.MIN_VALUE);
  else return low;
}

/**
 * Turns the group of each value in `found` into the position of its nearest key, or -1. A group of -1 stays so.
 * Of equal keys it takes the last when looking back and the first when looking forward. A draw goes to the earlier.
 * `hints` has an int32 for each group, its start or what an earlier call left.
 */
function nearest<T, Gap>(
  keys: usize,
  starts: usize,
  hints: usize,
  values: usize,
  found: usize,
  count: i32,
  direction: i32,
  allowsExact: bool,
  tolerance: Gap,
): void {
  const farthest = gapOf<Gap>(u64.MAX_VALUE, u64.MAX_VALUE);
  for (let row = 0; row < count; row++) {
    const group = at<i32>(found, row);
    if (group < 0) continue;
    const start = at<i32>(starts, group);
    const end = at<i32>(starts, group + 1);
    const value = at<T>(values, row);
    const hint = at<i32>(hints, group);
    let before = start - 1;
    let after = end;
    if (direction != FORWARD) before = inline.always(endOfBefore<T>(keys, start, end, hint, value, allowsExact)) - 1;
    if (direction != BACKWARD) after = inline.always(endOfBefore<T>(keys, start, end, hint, value, !allowsExact));
    put<i32>(hints, group, direction == FORWARD ? after : min(before + 1, after));
    const back = before < start ? farthest : gap<T, Gap>(at<T>(keys, before), value);
    const ahead = after == end ? farthest : gap<T, Gap>(value, at<T>(keys, after));
    const isBack = before >= start && isBefore<Gap>(back, ahead, true);
    const place = isBack ? before : after;
    put<i32>(found, row, place < end && isBefore<Gap>(isBack ? back : ahead, tolerance, true) ? place : -1);
  }
}

export function keysAscend(kind: Kind, keys: usize, starts: usize, groups: i32): bool {
  if (kind == Kind.Decimal) return ascends<v128>(keys, starts, groups);
  if (kind == Kind.Float64) return ascends<f64>(keys, starts, groups);
  return kind == Kind.Int64 ? ascends<i64>(keys, starts, groups) : ascends<u64>(keys, starts, groups);
}

/** `low` and `high` are the words of the tolerance. Only that of decimals has two. */
export function findNearest(
  kind: Kind,
  keys: usize,
  starts: usize,
  hints: usize,
  values: usize,
  found: usize,
  count: i32,
  direction: i32,
  orEqual: bool,
  low: u64,
  high: u64,
): void {
  if (kind == Kind.Float64) nearest<f64, u64>(keys, starts, hints, values, found, count, direction, orEqual, low);
  else if (kind == Kind.Int64) nearest<i64, u64>(keys, starts, hints, values, found, count, direction, orEqual, low);
  else if (kind == Kind.Uint64) nearest<u64, u64>(keys, starts, hints, values, found, count, direction, orEqual, low);
  else nearest<v128, v128>(keys, starts, hints, values, found, count, direction, orEqual, gapOf<v128>(low, high));
}
