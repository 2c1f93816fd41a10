// Searches keys that ascend within groups. `starts` has an int32 for where each group begins, and one for the end.
import { item, setItem } from "../../window/assembly/groups";

const BACKWARD = 0;
const FORWARD = 1;

/** A search looks no farther than this past the one before it, and then bisects the whole group. */
const FARTHEST_STEP = 64;

function ascends<T>(keys: usize, starts: usize, groups: i32): bool {
  for (let group = 0; group < groups; group++) {
    const end = item<i32>(starts, group + 1);
    for (let at = item<i32>(starts, group) + 1; at < end; at++) {
      if (item<T>(keys, at) < item<T>(keys, at - 1)) return false;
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
      i32(isBefore<T>(item<T>(keys, hint - 1), sought, orEqual)) +
      i32(isBefore<T>(item<T>(keys, hint), sought, orEqual)) +
      i32(isBefore<T>(item<T>(keys, hint + 1), sought, orEqual)) +
      i32(isBefore<T>(item<T>(keys, hint + 2), sought, orEqual));
    // If none or all of the four are before it, the end may lie farther off.
    if (near & 3) return hint - 1 + near;
  }
  return search<T>(keys, start, end, hint, sought, orEqual);
}

function search<T>(keys: usize, start: i32, end: i32, hint: i32, sought: T, orEqual: bool): i32 {
  if (hint == start || isBefore<T>(item<T>(keys, hint - 1), sought, orEqual)) {
    for (let step = 1, low = hint; step <= FARTHEST_STEP; low += step, step <<= 2) {
      if (low + step <= end && isBefore<T>(item<T>(keys, low + step - 1), sought, orEqual)) continue;
      start = low;
      end = min(end, low + step - 1);
      break;
    }
  }
  while (start < end) {
    const middle = (start + end) >>> 1;
    const isPast = isBefore<T>(item<T>(keys, middle), sought, orEqual);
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
    const group = item<i32>(found, row);
    if (group < 0) continue;
    const start = item<i32>(starts, group);
    const end = item<i32>(starts, group + 1);
    const value = item<T>(values, row);
    const hint = item<i32>(hints, group);
    let before = start - 1;
    let after = end;
    if (direction != FORWARD) before = inline.always(endOfBefore<T>(keys, start, end, hint, value, allowsExact)) - 1;
    if (direction != BACKWARD) after = inline.always(endOfBefore<T>(keys, start, end, hint, value, !allowsExact));
    setItem<i32>(hints, group, direction == FORWARD ? after : min(before + 1, after));
    const back = before < start ? u64.MAX_VALUE : gap<T>(item<T>(keys, before), value);
    const ahead = after == end ? u64.MAX_VALUE : gap<T>(value, item<T>(keys, after));
    const at = before >= start && back <= ahead ? before : after;
    setItem<i32>(found, row, at < end && min(back, ahead) <= tolerance ? at : -1);
  }
}

export function ascends_float64(keys: usize, starts: usize, groups: i32): bool {
  return ascends<f64>(keys, starts, groups);
}

export function ascends_int64(keys: usize, starts: usize, groups: i32): bool {
  return ascends<i64>(keys, starts, groups);
}

export function ascends_uint64(keys: usize, starts: usize, groups: i32): bool {
  return ascends<u64>(keys, starts, groups);
}

export function nearest_float64(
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
  nearest<f64>(keys, starts, hints, values, found, count, direction, allowsExact, tolerance);
}

export function nearest_int64(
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
  nearest<i64>(keys, starts, hints, values, found, count, direction, allowsExact, tolerance);
}

export function nearest_uint64(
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
  nearest<u64>(keys, starts, hints, values, found, count, direction, allowsExact, tolerance);
}
