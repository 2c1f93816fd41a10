// Finds the ids of int32 or int64 keys that are all known beforehand. An id of -1 stands for none.
//
// A directory has an id for each key of a range, or it is a ranked bitmap: each 32 bits are followed by the number of
// set bits before them, so one load rejects a key or gives its rank. It ends in an empty place for keys out of range.
// Scattered keys are hashed to positions in a ranked bitmap, and the rank leads to a chain of entries.
// A look-up is several passes over a batch, whose loads do not wait for one another, so that their cache misses overlap.
import { at, int32At, put } from "../../runtime/assembly/layout";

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

/** Fills a directory of ids, in order of first appearance, and turns positions into those. Returns their number. */
export function numberInArray(positions: usize, count: i32, directory: usize): i32 {
  let next = 0;
  for (let row = 0; row < count; row++) {
    const position = at<u32>(positions, row);
    const id = <i32>min(at<u32>(directory, position), <u32>next);
    put<i32>(directory, position, id);
    put<i32>(positions, row, id);
    next += i32(id == next);
  }
  return next;
}

/** Fills a ranked bitmap, and returns the number of its set bits. */
export function rankPositions(positions: usize, count: i32, span: u32, directory: usize): i32 {
  for (let row = 0; row < count; row++) {
    const position = at<u32>(positions, row);
    const block = directory + ((position >> 5) << 3);
    store<u32>(block, load<u32>(block) | (1 << position));
  }
  let rank = 0;
  for (let block = directory; block <= directory + ((span >> 5) << 3); block += 8) {
    store<i32>(block, rank, 4);
    rank += popcnt(load<i32>(block));
  }
  return rank;
}

function findOne(directory: usize, isRanked: bool, address: usize): void {
  const position = load<u32>(address);
  if (!isRanked) return store<i32>(address, int32At(directory, position));
  const block = directory + ((position >> 5) << 3);
  const upToOwn = load<i32>(block) << ~position;
  store<i32>(address, (load<i32>(block, 4) + popcnt(upToOwn) - 1) | (~upToOwn >> 31));
}

function findAll(positions: usize, count: i32, directory: usize, isRanked: bool): void {
  for (const end = positions + (count << 2); positions < end; positions += 16) {
    inline.always(findOne(directory, isRanked, positions));
    inline.always(findOne(directory, isRanked, positions + 4));
    inline.always(findOne(directory, isRanked, positions + 8));
    inline.always(findOne(directory, isRanked, positions + 12));
  }
}

/** Turns positions into ids or ranks, and as many more as make a multiple of 4. */
export function findInDirectory(positions: usize, count: i32, directory: usize, isRanked: bool): void {
  if (isRanked) inline.always(findAll(positions, count, directory, true));
  else inline.always(findAll(positions, count, directory, false));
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

/**
 * Turns the ranks of the listed rows into their ids, or into the next entry to try. It lists the rows of that kind anew,
 * and returns their number.
 */
export function stepInChains(keys: usize, isWide: bool, rows: usize, count: i32, entries: usize, ids: usize): i32 {
  let left = 0;
  for (let done = 0; done < count; done++) {
    const row = int32At(rows, done);
    const entry = entryAt(entries, int32At(ids, row) + 1);
    const isOther = -i32(entry.key != inline.always(keyAt(keys, isWide, row)));
    const next = entry.next & isOther;
    put<i32>(ids, row, ((entry.number & ~isOther) | next) - 1);
    put<i32>(rows, left, row);
    left += i32(next != 0);
  }
  return left;
}
