// Makes and changes lists of int32: rows, ids and offsets. A row or id of -1 stands for none.
import { int32At } from "../../runtime/assembly/layout";

function setInt32(array: usize, at: i32, value: i32): void {
  store<i32>(array + ((<usize>at) << 2), value);
}

export function fillBytes(out: usize, count: usize, byte: u8): void {
  memory.fill(out, byte, count);
}

export function fillInt32Sequence(out: usize, count: i32, start: i32, step: i32): void {
  for (let at = 0; at < count; at++, start += step) setInt32(out, at, start);
}

export function addToInt32s(numbers: usize, count: i32, addend: i32, out: usize): void {
  let at = 0;
  for (; at + 4 <= count; at += 4) {
    v128.store(out + (at << 2), i32x4.add(v128.load(numbers + (at << 2)), i32x4.splat(addend)));
  }
  for (; at < count; at++) setInt32(out, at, int32At(numbers, at) + addend);
}

/** Replaces each number but -1 by the table's entry for it. */
export function mapInt32s(numbers: usize, count: i32, table: usize): void {
  for (let at = 0; at < count; at++) {
    const number = int32At(numbers, at);
    setInt32(numbers, at, int32At(table, max(number, 0)) | (number >> 31));
  }
}

/** Replaces each number by its digit of place value `divisor`. */
export function keepDigits(numbers: usize, count: i32, divisor: u32, base: u32): void {
  for (let at = 0; at < count; at++) {
    const number = <u32>int32At(numbers, at);
    if (divisor > 1 || number >= base) setInt32(numbers, at, (number / divisor) % base);
  }
}

/** Numbers the runs that begin at the first row and at each later flag. */
export function numberFlaggedRuns(flags: usize, count: i32, out: usize): void {
  for (let row = 0, run = -(<i32>load<u8>(flags)); row < count; row++)
    setInt32(out, row, (run += load<u8>(flags + row)));
}

/** A stable counting sort by numbers below `limit`. `starts` has `limit + 2` entries, of which the last is scratch. */
export function countingSortRows(numbers: usize, count: i32, limit: i32, starts: usize, out: usize): void {
  memory.fill(starts, 0, (limit + 2) << 2);
  for (let row = 0; row < count; row++) {
    const tally = starts + (int32At(numbers, row) << 2);
    store<i32>(tally, load<i32>(tally, 8) + 1, 8);
  }
  for (let number = 2, total = 0; number < limit + 2; number++)
    setInt32(starts, number, (total += int32At(starts, number)));
  for (let row = 0; row < count; row++) {
    const next = starts + (int32At(numbers, row) << 2);
    const at = load<i32>(next, 4);
    store<i32>(next, at + 1, 4);
    setInt32(out, at, row);
  }
}

/** Sets the byte at each id plus one. */
export function setFlagsOfIds(ids: usize, count: i32, flags: usize): void {
  for (let row = 0; row < count; row++) store<u8>(flags + int32At(ids, row) + 1, 1);
}

/** Adds `step` to the int64 count of each row's id. Lists the rows that leave it at most `most`, and returns their number. */
export function stepCountsOfIds(ids: usize, length: i32, counts: usize, step: i32, most: f64, rows: usize): i32 {
  let count = 0;
  for (let row = 0; row < length; row++) {
    const address = counts + (int32At(ids, row) << 3);
    const stepped = load<i64>(address) + step;
    store<i64>(address, stepped);
    setInt32(rows, count, row);
    count += i32(<f64>stepped <= most);
  }
  return count;
}

/**
 * Pairs each row with each member of its id, until `capacity` pairs are written, and returns their number. The members of
 * an id are a range of `members`, or with none the range's own positions. With no `starts`, the range is just the id.
 * `cursor` has the next row and how many of its members are done. If `keepsUnpaired`, a row with none is paired with -1.
 */
export function pairWithMembers(
  ids: usize,
  length: i32,
  starts: usize,
  members: usize,
  keepsUnpaired: bool,
  cursor: usize,
  capacity: i32,
  outRows: usize,
  outMembers: usize,
): i32 {
  let count = 0;
  let row = int32At(cursor, 0);
  let done = int32At(cursor, 1);
  for (; row < length && count < capacity; row++, done = 0) {
    const id = int32At(ids, row);
    const start = id < 0 ? 0 : starts ? int32At(starts, id) : id;
    const end = id < 0 ? 0 : starts ? int32At(starts, id + 1) : id + 1;
    if (start == end && keepsUnpaired) {
      setInt32(outRows, count, row);
      setInt32(outMembers, count++, -1);
    }
    const stop = start + done + min(end - start - done, capacity - count);
    for (let at = start + done; at < stop; at++) {
      setInt32(outRows, count, row);
      setInt32(outMembers, count++, members ? int32At(members, at) : at);
    }
    done = stop - start;
    if (stop < end) break;
  }
  setInt32(cursor, 0, row);
  setInt32(cursor, 1, done);
  return count;
}

function extentAt(offsets: usize, row: i32): i32 {
  return int32At(offsets, row + 1) - int32At(offsets, row);
}

/** Writes the number of items or bytes in each row. */
export function listExtents(offsets: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) setInt32(out, row, extentAt(offsets, row));
}

export function longestExtent(offsets: usize, count: i32): i32 {
  let longest = 0;
  for (let row = 0; row < count; row++) longest = max(longest, extentAt(offsets, row));
  return longest;
}

/** Adds up the extents of `rows`, or with `codes` those of the rows' codes. */
export function sumOfExtents(offsets: usize, codes: usize, rows: usize, count: i32): f64 {
  let sum: i64 = 0;
  for (let at = 0; at < count; at++) {
    const row = int32At(rows, at);
    if (row >= 0) sum += extentAt(offsets, codes ? int32At(codes, row) : row);
  }
  return <f64>sum;
}

/** Writes where each list's item at `position` is, or -1. A negative position counts from the end. */
export function locateListItems(offsets: usize, count: i32, position: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const extent = extentAt(offsets, row);
    const at = position < 0 ? extent + position : position;
    setInt32(out, row, select<i32>(int32At(offsets, row) + at, -1, <u32>at < <u32>extent));
  }
}
