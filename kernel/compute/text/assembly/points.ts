// The functions that count code points.
import { copy, offsetAt, setOffset } from "./bytes";

function pointsIn(start: usize, end: usize): i32 {
  let count = 0;
  for (let at = start; at < end; at += 16) {
    const starts = i8x16.bitmask(i8x16.gt_s(v128.load(at), i8x16.splat(-65)));
    count += popcnt(starts & ((1 << (<i32>min(end - at, 16))) - 1));
  }
  return count;
}

/** Writes an int64 for each row. */
export function countPoints(offsets: usize, bytes: usize, rows: i32, counts: usize): void {
  for (let row = 0; row < rows; row++) {
    store<i64>(counts + 8 * row, pointsIn(bytes + offsetAt(offsets, row), bytes + offsetAt(offsets, row + 1)));
  }
}

const LEFT = 0;
const BOTH = 2;
const AFTER_SIGN = 3;

/** `fill` is the padding of an empty text: `width` copies of one character. The side is left, right (1), both or after a sign. */
export function pad(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  fill: usize,
  fillLength: usize,
  width: i32,
  side: i32,
): void {
  const size = fillLength / max(width, 1);
  let target = out;
  for (let row = 0; row < rows; row++) {
    let start = bytes + offsetAt(offsets, row);
    const end = bytes + offsetAt(offsets, row + 1);
    const count = max(0, width - pointsIn(start, end));
    if (side == AFTER_SIGN && start < end && (load<u8>(start) == 43 || load<u8>(start) == 45)) {
      store<u8>(target++, load<u8>(start++));
    }
    // Python's `center` puts an odd character on the left only if the width is odd.
    const before = side == BOTH ? (count >> 1) + (count & width & 1) : side == LEFT || side == AFTER_SIGN ? count : 0;
    target = copy(fill, fill + size * before, target);
    target = copy(start, end, target);
    target = copy(fill, fill + size * (count - before), target);
    setOffset(ends, row + 1, target - out);
  }
}
