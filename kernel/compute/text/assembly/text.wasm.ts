// Functions of text in Arrow's layout. Each takes the offsets, bytes and number of the rows, then where its results go.
import { copy, find, isSame, nextPoint, offsetAt, previousPoint, setOffset } from "./bytes";

export { changeCase } from "./cases";
export { compareTexts, textExtremes } from "./compare";
export { integersToText } from "./format-numbers";
export { setPowers } from "./nearest-float";
export { readNumbers } from "./numbers";
export { setNumberStyle } from "./numerals";
export { countPoints, pad } from "./points";
export * from "./unicode";

/** Writes a byte for each row. The needle is looked for at the start (0), at the end (1) or as the whole (2). */
export function match(
  offsets: usize,
  bytes: usize,
  rows: i32,
  flags: usize,
  needle: usize,
  length: usize,
  place: i32,
): void {
  const head = v128.load(needle);
  const headBits = (1 << min<i32>(<i32>length, 16)) - 1;
  const mostSpare: usize = place == 2 ? 0 : i32.MAX_VALUE;
  for (let row = 0; row < rows; row++) {
    // No branch waits for a row's length: for one that is too short, this wraps around, and other bytes are compared.
    const spare = offsetAt(offsets, row + 1) - offsetAt(offsets, row) - length;
    const fits = i32(spare <= mostSpare);
    const start = bytes + offsetAt(offsets, row) + (spare & -(fits & place));
    let isFound = fits & i32((i8x16.bitmask(i8x16.ne(v128.load(start), head)) & headBits) == 0);
    if (length > 16 && isFound) isFound = i32(isSame(start, needle, length));
    store<u8>(flags + row, isFound);
  }
}

/**
 * Sets the byte of each row that holds the needles one after another. None is empty. The first is sought through all the
 * rows at once, so a row without it costs only its bytes.
 */
export function search(
  offsets: usize,
  bytes: usize,
  rows: i32,
  flags: usize,
  needleOffsets: usize,
  needles: usize,
  count: i32,
): void {
  const end = bytes + offsetAt(offsets, rows);
  const length = offsetAt(needleOffsets, 1);
  let row = 0;
  for (let at = bytes + offsetAt(offsets, 0); (at = find(at, end, needles, length)) < end;) {
    while (bytes + offsetAt(offsets, row + 1) <= at) row++;
    const rowEnd = bytes + offsetAt(offsets, row + 1);
    at += length;
    for (let next = 1; next < count && at <= rowEnd; next++) {
      const start = offsetAt(needleOffsets, next);
      const size = offsetAt(needleOffsets, next + 1) - start;
      at = find(at, rowEnd, needles + start, size) + size;
    }
    if (at <= rowEnd) store<u8>(flags + row, 1);
    at = rowEnd;
  }
}

/** The address of a code point, counted from the end if `position` is negative. */
function seek(start: usize, end: usize, position: i32, isAscii: bool): usize {
  const length = <i32>(end - start);
  if (isAscii || position >= length) return start + (position < 0 ? max(0, length + position) : min(length, position));
  let at = position < 0 ? end : start;
  for (; position > 0 && at < end; position--) at = nextPoint(at);
  for (; position < 0 && at > start; position++) at = previousPoint(at, start);
  return min(at, end);
}

export function slice(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  from: i32,
  to: i32,
  isAscii: bool,
): void {
  let target = out;
  for (let row = 0; row < rows; row++) {
    const start = bytes + offsetAt(offsets, row);
    const end = bytes + offsetAt(offsets, row + 1);
    const first = seek(start, end, from, isAscii);
    target = copy(first, max(first, seek(start, end, to, isAscii)), target);
    setOffset(ends, row + 1, target - out);
  }
}

/** The set is a flag for each byte that one of its characters starts with, then the characters. */
function isInSet(point: usize, set: usize, size: usize): bool {
  const first = load<u8>(point);
  if (load<u8>(set + first) == 0) return false;
  return first < 0x80 || find(set + 256, set + size, point, nextPoint(point) - point) < set + size;
}

export function strip(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  set: usize,
  size: usize,
  left: bool,
  right: bool,
): void {
  let target = out;
  for (let row = 0; row < rows; row++) {
    let start = bytes + offsetAt(offsets, row);
    let end = bytes + offsetAt(offsets, row + 1);
    while (left && start < end && isInSet(start, set, size)) start = min(nextPoint(start), end);
    while (right && start < end && isInSet(previousPoint(end, start), set, size)) end = previousPoint(end, start);
    target = copy(start, end, target);
    setOffset(ends, row + 1, target - out);
  }
}

/** The occurrences in all the rows. Unless `counts` is 0, each row's are written there as an int64. */
export function countMatches(
  offsets: usize,
  bytes: usize,
  rows: i32,
  needle: usize,
  length: usize,
  counts: usize,
): i32 {
  let count = 0;
  for (let row = 0; row < rows; row++) {
    const end = bytes + offsetAt(offsets, row + 1);
    let at = find(bytes + offsetAt(offsets, row), end, needle, length);
    const before = count;
    for (; at < end; at = find(at + length, end, needle, length)) count++;
    if (counts != 0) store<i64>(counts + 8 * row, count - before);
  }
  return count;
}

export function replace(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  needle: usize,
  length: usize,
  by: usize,
  byLength: usize,
): void {
  let target = out;
  for (let row = 0; row < rows; row++) {
    const end = bytes + offsetAt(offsets, row + 1);
    for (let start = bytes + offsetAt(offsets, row); start < end;) {
      const found = find(start, end, needle, length);
      target = copy(start, found, target);
      if (found < end) target = copy(by, by + byLength, target);
      start = found + length;
    }
    setOffset(ends, row + 1, target - out);
  }
}

/** Writes the pieces as text, and the offsets of each row's list of them. A row is cut `most` times at most. */
export function split(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  lists: usize,
  needle: usize,
  length: usize,
  most: i32,
): void {
  let target = out;
  let pieces = 0;
  setOffset(lists, 0, 0);
  for (let row = 0; row < rows; row++) {
    const end = bytes + offsetAt(offsets, row + 1);
    for (let start = bytes + offsetAt(offsets, row), cuts = 0; start <= end; cuts++) {
      const found = cuts < most ? find(start, end, needle, length) : end;
      target = copy(start, found, target);
      setOffset(ends, ++pieces, target - out);
      start = found + length;
    }
    setOffset(lists, row + 1, pieces);
  }
}

/** Like `split`, at runs of the characters of a set. No piece is empty. */
export function splitWords(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  lists: usize,
  set: usize,
  size: usize,
  most: i32,
): void {
  let target = out;
  let pieces = 0;
  setOffset(lists, 0, 0);
  for (let row = 0; row < rows; row++) {
    const end = bytes + offsetAt(offsets, row + 1);
    for (let at = bytes + offsetAt(offsets, row), cuts = 0; ; cuts++) {
      while (at < end && isInSet(at, set, size)) at = nextPoint(at);
      if (at >= end) break;
      const start = at;
      while (at < end && (cuts >= most || !isInSet(at, set, size))) at = nextPoint(at);
      target = copy(start, min(at, end), target);
      setOffset(ends, ++pieces, target - out);
    }
    setOffset(lists, row + 1, pieces);
  }
}

/** A side's step is 1, or 0 to give every row its first. */
export function concat(
  leftOffsets: usize,
  left: usize,
  leftStep: i32,
  rightOffsets: usize,
  right: usize,
  rightStep: i32,
  rows: i32,
  ends: usize,
  out: usize,
): void {
  let target = out;
  for (let row = 0; row < rows; row++) {
    const a = row * leftStep;
    const b = row * rightStep;
    target = copy(left + offsetAt(leftOffsets, a), left + offsetAt(leftOffsets, a + 1), target);
    target = copy(right + offsetAt(rightOffsets, b), right + offsetAt(rightOffsets, b + 1), target);
    setOffset(ends, row + 1, target - out);
  }
}

/** Takes sides as `concat` does, and gives the left one's text where a row's bit is set. */
export function choose(
  leftOffsets: usize,
  left: usize,
  leftStep: i32,
  rightOffsets: usize,
  right: usize,
  rightStep: i32,
  rows: i32,
  ends: usize,
  out: usize,
  bits: usize,
): void {
  let target = out;
  for (let row = 0; row < rows; row++) {
    const isLeft = ((<i32>load<u8>(bits + (row >> 3))) >> (row & 7)) & 1;
    const offsets = select<usize>(leftOffsets, rightOffsets, isLeft);
    const bytes = select<usize>(left, right, isLeft);
    const at = row * select<i32>(leftStep, rightStep, isLeft);
    target = copy(bytes + offsetAt(offsets, at), bytes + offsetAt(offsets, at + 1), target);
    setOffset(ends, row + 1, target - out);
  }
}
