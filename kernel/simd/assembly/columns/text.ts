// Text in Arrow's layout: int32 offsets into UTF-8 bytes, whose order is that of code points.
import { int32At } from "./layout";

/** Negative, zero or positive, as the first `length` bytes at `a` are below, equal to or above those at `b`. */
export function compareBytes(a: usize, b: usize, length: i32): i32 {
  for (let at = 0; at < length; at += 16) {
    const unequal = i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (unequal == 0) continue;
    const first = at + ctz(unequal);
    return first < length ? <i32>load<u8>(a + first) - <i32>load<u8>(b + first) : 0;
  }
  return 0;
}

/** Writes -1, 0 or 1 for each row. A side's step is 1, or 0 to compare every row with its first. */
export function compareTexts(
  leftOffsets: usize,
  leftBytes: usize,
  leftStep: i32,
  rightOffsets: usize,
  rightBytes: usize,
  rightStep: i32,
  count: i32,
  signs: usize,
): void {
  for (let row = 0; row < count; row++) {
    const left = int32At(leftOffsets, row * leftStep);
    const right = int32At(rightOffsets, row * rightStep);
    const leftLength = int32At(leftOffsets, row * leftStep + 1) - left;
    const rightLength = int32At(rightOffsets, row * rightStep + 1) - right;
    let order = compareBytes(leftBytes + left, rightBytes + right, min(leftLength, rightLength));
    order = select(order, leftLength - rightLength, order != 0);
    store<i8>(signs + row, i32(order > 0) - i32(order < 0));
  }
}
