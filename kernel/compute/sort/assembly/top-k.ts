// The first few values of a lane, or rows of each group, in a heap with the last of them on top. The least word comes
// first, and of equal words the least position.
import { forTypes, Type } from "../../elementwise/assembly/loops";
import { at, int32At, isMissing, put } from "../../runtime/assembly/layout";
import { Kind, orderWord, orderWordAt } from "./order-word";

const ENTRY: usize = 16;

@unmanaged
class Entry {
  word: u64;
  position: u64;

  @inline isAfter(word: u64, position: u64): usize {
    return usize(this.word > word) | (usize(this.word == word) & usize(this.position > position));
  }
}

/** Entries count from 1, so a heap's address is that of the entry before its first. */
function entryAt(heap: usize, index: usize): Entry {
  return changetype<Entry>(heap + ENTRY * index);
}

/** Puts an entry in place of the one at `index`, and lets it sink. */
function sink(heap: usize, size: usize, index: usize, word: u64, position: u64): void {
  for (let child: usize = 2 * index; child <= size; index = child, child *= 2) {
    const left = entryAt(heap, child);
    if (child < size) child += entryAt(heap, child + 1).isAfter(left.word, left.position);
    if (!entryAt(heap, child).isAfter(word, position)) break;
    v128.store(heap + ENTRY * index, v128.load(heap + ENTRY * child));
  }
  entryAt(heap, index).word = word;
  entryAt(heap, index).position = position;
}

/** The caller writes this in front of a lane's heap. */
@unmanaged
class LaneHeader {
  size: usize;
  /** -1 if the largest come first, else 0. */
  flip: i32;
}

function wordOf<T>(value: T, flip: u64): u64 {
  return (value == value ? inline.always(orderWord<T>(value)) : u64.MAX_VALUE) ^ flip;
}

class Offer {
  run<T>(count: usize, heap: usize, values: usize, first: usize, _c: usize): void {
    const size = changetype<LaneHeader>(heap).size;
    const flip = <u64>(<i64>changetype<LaneHeader>(heap).flip);
    let i: usize = 0;
    // The heap fills from its end, so that what lies below each new entry is in order.
    for (; i < count && first + i < size; i++) {
      sink(heap, size, size - first - i, wordOf<T>(at<T>(values, i), flip), first + i);
    }
    for (; i < count; i++) {
      const word = inline.always(wordOf<T>(at<T>(values, i), flip));
      if (word < entryAt(heap, 1).word) sink(heap, size, 1, word, first + i);
    }
  }
}

/** Takes in the values from position `first` of a lane on. NaN is the largest. */
export function offerValues(type: Type, count: usize, heap: usize, values: usize, first: usize): void {
  forTypes<Offer>(type, count, heap, values, first);
}

/** Writes the positions in a lane's full heap, in order, counting from `start`. */
export function drainHeap(heap: usize, start: usize, out: usize): void {
  for (let size = changetype<LaneHeader>(heap).size; size > 0; size--) {
    put<usize>(out, size - 1, start + <usize>entryAt(heap, 1).position);
    sink(heap, size - 1, 1, entryAt(heap, size).word, entryAt(heap, size).position);
  }
}

/** Turns positions in a block into int64 ones within its lanes, counting from `start`. */
export function placeInLanes(positions: usize, count: usize, length: usize, start: f64, out: usize): void {
  for (let i: usize = 0; i < count; i++) put<i64>(out, i, <i64>start + <i64>(at<usize>(positions, i) % length));
}

/**
 * Lists the rows that enter their group's heap, counting from `start`, and returns their number. They get the positions
 * from `next` on, with bit 32 set if their value is missing.
 * @param entries `size` for each group. An empty one has all bits set.
 */
export function offerRows(
  kind: Kind,
  flip: i32,
  values: usize,
  validity: usize,
  ids: usize,
  start: i32,
  count: i32,
  entries: usize,
  size: usize,
  next: i32,
  rows: usize,
): i32 {
  // This pass has no branch, so its reads of the heaps overlap.
  let hopeful = 0;
  for (let row = 0; row < count; row++) {
    const top = changetype<Entry>(entries + at<usize>(ids, row) * ENTRY * size);
    put<i32>(rows, hopeful, row);
    hopeful += i32(inline.always(wordOfRow(kind, flip, values, validity, row)) <= top.word);
  }
  let entered = 0;
  for (let i = 0; i < hopeful; i++) {
    const row = int32At(rows, i);
    const heap = entries + at<usize>(ids, row) * ENTRY * size - ENTRY;
    const word = inline.always(wordOfRow(kind, flip, values, validity, row));
    const position = (u64(isMissing(validity, row)) << 32) | (<u64>(next + entered));
    if (!entryAt(heap, 1).isAfter(word, position)) continue;
    inline.always(sink(heap, size, 1, word, position));
    put<i32>(rows, entered++, start + row);
  }
  return entered;
}

function wordOfRow(kind: Kind, flip: i32, values: usize, validity: usize, row: i32): u64 {
  return (inline.always(orderWordAt(kind, values + (row << 3))) ^ (<u64>(<i64>flip))) | -u64(isMissing(validity, row));
}

/** Lists, in order, those of the positions below `next` that `count` entries have, and returns their number. */
export function listPositions(entries: usize, count: usize, next: i32, rows: usize): i32 {
  memory.fill(rows, 0, (<usize>next) << 2);
  for (let index: usize = 0; index < count; index++) {
    const position = <i32>entryAt(entries, index).position;
    if (position >= 0) put<i32>(rows, position, 1);
  }
  let found = 0;
  for (let position = 0; position < next; position++) {
    const isKept = int32At(rows, position);
    put<i32>(rows, found, position);
    found += isKept;
  }
  return found;
}

/** Lists the rows of groups that have fewer than `size` so far, by the float64 in `seen`, and returns their number. */
export function listHeads(ids: usize, start: i32, count: i32, seen: usize, size: f64, rows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const before = at<f64>(seen, int32At(ids, row));
    put<f64>(seen, int32At(ids, row), before + 1);
    put<i32>(rows, found, start + row);
    found += i32(before < size);
  }
  return found;
}
