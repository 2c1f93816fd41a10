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
      if (at<T>(keys, row) < at<T>(keys, row - 1)) return false;
    }
  }
  return true;
}

function isBefore<T>(key: T, sought: T, orEqual: bool): bool {
  return orEqual ? key <= sought : key < sought;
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
function gap<T>(earlier: T, later: T): u64 {
  if (isFloat<T>()) return earlier == later ? 0 : reinterpret<u64>(<f64>later - <f64>earlier);
  return <u64>later - <u64>earlier;
}

/**
 * Turns the group of each value in `found` into the position of its nearest key, or -1. A group of -1 stays so.
 * Of equal keys it takes the last when looking back and the first when looking forward. A draw goes to the earlier.
 * `hints` has an int32 for each group, its start or what an earlier call left.
 */
function nearest<T>(
  keys: usize,
  starts: usize,
  hints: usize,
  values: usize,
  found: usize,
  count: i32,
  direction: i32,
  allowsExact: bool,
  tolerance: u64,
): void {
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
    const back = before < start ? u64.MAX_VALUE : gap<T>(at<T>(keys, before), value);
    const ahead = after == end ? u64.MAX_VALUE : gap<T>(value, at<T>(keys, after));
    const place = before >= start && back <= ahead ? before : after;
    put<i32>(found, row, place < end && min(back, ahead) <= tolerance ? place : -1);
  }
}

export function keysAscend(kind: Kind, keys: usize, starts: usize, groups: i32): bool {
  if (kind == Kind.Float64) return ascends<f64>(keys, starts, groups);
  return kind == Kind.Int64 ? ascends<i64>(keys, starts, groups) : ascends<u64>(keys, starts, groups);
}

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
  tolerance: u64,
): void {
  if (kind == Kind.Float64) nearest<f64>(keys, starts, hints, values, found, count, direction, orEqual, tolerance);
  else if (kind == Kind.Int64) nearest<i64>(keys, starts, hints, values, found, count, direction, orEqual, tolerance);
  else nearest<u64>(keys, starts, hints, values, found, count, direction, orEqual, tolerance);
}
