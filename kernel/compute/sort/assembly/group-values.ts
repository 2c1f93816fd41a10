// A counting sort of 8-byte values by group. A row is one value or, if there are `offsets`, a list of them.
import { at, int32At, isMissing, put } from "../../runtime/assembly/layout";

/** Copies the present values and their ids, and returns their number. */
export function copyPresent(ids: usize, values: usize, validity: usize, count: i32, toIds: usize, to: usize): i32 {
  if (!validity) {
    memory.copy(toIds, ids, (<usize>count) << 2);
    memory.copy(to, values, (<usize>count) << 3);
    return count;
  }
  let kept = 0;
  for (let row = 0; row < count; row++) {
    put<i32>(toIds, kept, int32At(ids, row));
    put<u64>(to, kept, at<u64>(values, row));
    kept += i32(!isMissing(validity, row));
  }
  return kept;
}

/** Adds the present values to the float64 size of their groups. */
export function countByGroup(ids: usize, count: i32, offsets: usize, validity: usize, sizes: usize): void {
  for (let row = 0; row < count; row++) {
    const size = offsets ? int32At(offsets, row + 1) - int32At(offsets, row) : i32(!isMissing(validity, row));
    put<f64>(sizes, int32At(ids, row), at<f64>(sizes, int32At(ids, row)) + size);
  }
}

/**
 * Finds how many groups have at most `most` values together. `starts` gets a 0, where each of them begins, and their
 * total. Once they are scattered, it has where each begins and where the last ends.
 */
export function placeGroups(sizes: usize, groups: i32, most: f64, starts: usize): i32 {
  put<i32>(starts, 0, 0);
  put<i32>(starts, 1, 0);
  let group = 0;
  for (let total: f64 = 0; group < groups && (total += at<f64>(sizes, group)) <= most; group++) {
    put<i32>(starts, group + 2, <i32>total);
  }
  return group;
}

/** Moves the present values of some groups, from `first` on, to the places that `placeGroups` gave them. */
export function scatterByGroup(
  ids: usize,
  count: i32,
  offsets: usize,
  validity: usize,
  values: usize,
  first: i32,
  groups: i32,
  starts: usize,
  out: usize,
): void {
  for (let row = 0; row < count; row++) {
    const group = int32At(ids, row) - first;
    if (<u32>group >= <u32>groups || isMissing(validity, row)) continue;
    let place = at<usize>(starts, group + 1);
    if (!offsets) put<u64>(out, place++, at<u64>(values, row));
    else {
      for (let item = int32At(offsets, row), end = int32At(offsets, row + 1); item < end; item++) {
        put<u64>(out, place++, at<u64>(values, item));
      }
    }
    put<usize>(starts, group + 1, place);
  }
}
