// Finds the ids of int32 or int64 keys that are all known beforehand. An id of -1 stands for none.
//
// A directory has an id for each key of a range, or it is a ranked bitmap: each 32 bits are followed by the number of
// set bits before them, so one load rejects a key or gives its rank. It ends in an empty place for keys out of range.
// Scattered keys are hashed to positions in a ranked bitmap, and the rank leads to a chain of entries.
// Look-ups are passes with no branch on what they load, so that their cache misses overlap.
import { at, int32At, put } from "../../runtime/assembly/layout";
import { spread } from "./hash";
import { offsetOf } from "./key-filter";

function keyAt(keys: usize, isWide: bool, row: i32): i64 {
  return isWide ? at<i64>(keys, row) : <i64>at<i32>(keys, row);
}

/** Appends each key to its int64 word, as a digit of base `span`. A word is -1 once a key is out of range. */
export function packKeys(keys: usize, isWide: bool, count: i32, least: i64, span: u64, words: usize): void {
  for (let row = 0; row < count; row++) {
    const offset = <u64>(inline.always(keyAt(keys, isWide, row)) - least);
    const word = at<i64>(words, row);
    put<i64>(words, row, (word * span + offset) | (word >> 63) | -i64(offset >= span));
  }
}

/** Fills a directory of ids, in order of first appearance, and returns their number. */
export function numberInArray(keys: usize, isWide: bool, count: i32, least: i64, directory: usize, ids: usize): i32 {
  let next = 0;
  for (let row = 0; row < count; row++) {
    const offset = <usize>(inline.always(keyAt(keys, isWide, row)) - least);
    const id = <i32>min(at<u32>(directory, offset), <u32>next);
    put<i32>(directory, offset, id);
    put<i32>(ids, row, id);
    next += i32(id == next);
  }
  return next;
}

/** Fills a ranked bitmap, and returns the number of its set bits. */
export function rankKeys(keys: usize, isWide: bool, count: i32, least: i64, span: u32, directory: usize): i32 {
  for (let row = 0; row < count; row++) {
    const offset = <u32>(inline.always(keyAt(keys, isWide, row)) - least);
    const block = directory + ((offset >> 5) << 3);
    store<u32>(block, load<u32>(block) | (1 << offset));
  }
  let rank = 0;
  for (let block = directory; block <= directory + ((span >> 5) << 3); block += 8) {
    store<i32>(block, rank, 4);
    rank += popcnt(load<i32>(block));
  }
  return rank;
}

function rankAt(directory: usize, offset: u32): i32 {
  const block = directory + ((offset >> 5) << 3);
  const upToOwn = load<i32>(block) << ~offset;
  return (load<i32>(block, 4) + popcnt(upToOwn) - 1) | (~upToOwn >> 31);
}

/** It takes four keys at a time, and so may write three ids too many. `ids` may be `keys`. */
function findAll<T>(
  keys: usize,
  count: i32,
  least: i64,
  span: u32,
  directory: usize,
  isRanked: bool,
  ids: usize,
): void {
  for (const end = ids + (count << 2); ids < end; ids += 16, keys += 4 * sizeof<T>()) {
    const a = inline.always(offsetOf(<i64>load<T>(keys), least, span));
    const b = inline.always(offsetOf(<i64>load<T>(keys, sizeof<T>()), least, span));
    const c = inline.always(offsetOf(<i64>load<T>(keys, 2 * sizeof<T>()), least, span));
    const d = inline.always(offsetOf(<i64>load<T>(keys, 3 * sizeof<T>()), least, span));
    if (isRanked) {
      store<i32>(ids, inline.always(rankAt(directory, a)));
      store<i32>(ids, inline.always(rankAt(directory, b)), 4);
      store<i32>(ids, inline.always(rankAt(directory, c)), 8);
      store<i32>(ids, inline.always(rankAt(directory, d)), 12);
    } else {
      store<i32>(ids, int32At(directory, a));
      store<i32>(ids, int32At(directory, b), 4);
      store<i32>(ids, int32At(directory, c), 8);
      store<i32>(ids, int32At(directory, d), 12);
    }
  }
}

export function findInDirectory(
  keys: usize,
  isWide: bool,
  count: i32,
  least: i64,
  span: u32,
  directory: usize,
  isRanked: bool,
  ids: usize,
): void {
  if (isWide) findAll<i64>(keys, count, least, span, directory, isRanked, ids);
  else findAll<i32>(keys, count, least, span, directory, isRanked, ids);
}

/** Writes an int32 below `span` for each key. */
export function hashToPositions(keys: usize, isWide: bool, count: i32, span: u32, positions: usize): void {
  for (let row = 0; row < count; row++) {
    const hash = inline.always(spread(inline.always(keyAt(keys, isWide, row))));
    put<u32>(positions, row, <u32>(((hash >> 32) * span) >> 32));
  }
}

/** Entry 0 is empty, and that of a rank is one further on. The rest of each chain lies after those of all ranks. */
@unmanaged
class Entry {
  key: i64;
  /** The id plus one, so that a cleared entry has none. */
  number: i32;
  next: i32;
}

function entryAt(entries: usize, position: i32): Entry {
  return changetype<Entry>(entries + ((<usize>position) << 4));
}

/** Fills cleared entries, and turns each key's rank into an id, in order of first appearance. Returns their number. */
export function numberInChains(keys: usize, isWide: bool, count: i32, ranks: i32, entries: usize, ids: usize): i32 {
  let numbered = 0;
  for (let row = 0; row < count; row++) {
    const key = inline.always(keyAt(keys, isWide, row));
    let entry = entryAt(entries, int32At(ids, row) + 1);
    while (entry.number != 0 && entry.key != key) {
      if (entry.next == 0) entry.next = ++ranks;
      entry = entryAt(entries, entry.next);
    }
    if (entry.number == 0) {
      entry.key = key;
      entry.number = ++numbered;
    }
    put<i32>(ids, row, entry.number - 1);
  }
  return numbered;
}

/** Turns each key's rank into its id. `pending` is memory for an int32 a key. */
export function findInChains(keys: usize, isWide: bool, count: i32, entries: usize, pending: usize, ids: usize): void {
  let left = 0;
  for (let row = 0; row < count; row++) {
    const entry = entryAt(entries, int32At(ids, row) + 1);
    const isOther = -i32(entry.key != inline.always(keyAt(keys, isWide, row)));
    const next = entry.next & isOther;
    put<i32>(ids, row, ((entry.number & ~isOther) | next) - 1);
    put<i32>(pending, left, row);
    left += i32(next != 0);
  }
  while (left > 0) {
    const row = int32At(pending, --left);
    const key = inline.always(keyAt(keys, isWide, row));
    let entry = entryAt(entries, int32At(ids, row) + 1);
    while (entry.number != 0 && entry.key != key) entry = entryAt(entries, entry.next);
    put<i32>(ids, row, entry.number - 1);
  }
}
