// Text in Arrow's layout: int32 offsets into UTF-8 bytes, whose order is that of code points.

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

/** `left` and `right` are the addresses of two values' offsets. */
export function compareAt(left: usize, leftBytes: usize, right: usize, rightBytes: usize): i32 {
  const leftLength = load<i32>(left, 4) - load<i32>(left);
  const rightLength = load<i32>(right, 4) - load<i32>(right);
  const shared = min(leftLength, rightLength);
  const order = inline.always(compareBytes(leftBytes + load<i32>(left), rightBytes + load<i32>(right), shared));
  return select(order, leftLength - rightLength, order != 0);
}

/** Writes, as two int32 at `rows`, where the least and the greatest of at least one value are. */
export function textExtremes(offsets: usize, bytes: usize, count: u32, rows: usize): void {
  let least = offsets;
  let greatest = offsets;
  for (let at = offsets + 4; at < offsets + 4 * count; at += 4) {
    if (inline.always(compareAt(at, bytes, least, bytes)) < 0) least = at;
    else if (inline.always(compareAt(at, bytes, greatest, bytes)) > 0) greatest = at;
  }
  store<u32>(rows, <u32>(least - offsets) / 4);
  store<u32>(rows, <u32>(greatest - offsets) / 4, 4);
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
    const left = leftOffsets + ((row * leftStep) << 2);
    const order = inline.always(compareAt(left, leftBytes, rightOffsets + ((row * rightStep) << 2), rightBytes));
    store<i8>(signs + row, i32(order > 0) - i32(order < 0));
  }
}
