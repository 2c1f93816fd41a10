// The best values of a lane so far, in a heap with the worst of them on top. Of equal values, the earlier is better.
import { forTypes, Type } from "../../elementwise/assembly/loops";
import { at, keyOf, put } from "./sort-values";

/** The caller writes this, and leaves room after it for `size` entries, which count from 1. */
@unmanaged
class Heap {
  size: usize;
  /** 0 if the largest are best, and -1 if the smallest. */
  flip: i32;
}

@unmanaged
class Entry {
  key: u64;
  position: usize;

  @inline isWorse(key: u64, position: usize): usize {
    return usize(this.key < key) | (usize(this.key == key) & usize(this.position > position));
  }
}

function entryAt(heap: usize, index: usize): Entry {
  return changetype<Entry>(heap + 16 * index);
}

/** Puts an entry in place of the one at `index`, and lets it sink. */
function sink(heap: usize, size: usize, index: usize, key: u64, position: usize): void {
  for (let child: usize = 2 * index; child <= size; index = child, child *= 2) {
    const left = entryAt(heap, child);
    if (child < size) child += entryAt(heap, child + 1).isWorse(left.key, left.position);
    if (!entryAt(heap, child).isWorse(key, position)) break;
    v128.store(heap + 16 * index, v128.load(heap + 16 * child));
  }
  entryAt(heap, index).key = key;
  entryAt(heap, index).position = position;
}

function rankOf<T>(value: T, flip: u64): u64 {
  return (value == value ? inline.always(keyOf<T>(value)) : u64.MAX_VALUE) ^ flip;
}

class Offer {
  run<T>(count: usize, heap: usize, values: usize, first: usize, _c: usize): void {
    const size = changetype<Heap>(heap).size;
    const flip = changetype<Heap>(heap).flip as i64 as u64;
    let i: usize = 0;
    // The heap fills from its end, so that what lies below each new entry is in order.
    for (; i < count && first + i < size; i++) {
      sink(heap, size, size - first - i, rankOf<T>(at<T>(values, i), flip), first + i);
    }
    for (; i < count; i++) {
      const key = inline.always(rankOf<T>(at<T>(values, i), flip));
      if (key > entryAt(heap, 1).key) sink(heap, size, 1, key, first + i);
    }
  }
}

/** Takes in the values from position `first` of a lane on. */
export function offerBest(type: Type, count: usize, heap: usize, values: usize, first: usize): void {
  forTypes<Offer>(type, count, heap, values, first);
}

/** Writes the positions in a full heap, best first. */
export function drainBest(heap: usize, out: usize): void {
  for (let size = changetype<Heap>(heap).size; size > 0; size--) {
    put<usize>(out, size - 1, entryAt(heap, 1).position);
    sink(heap, size - 1, 1, entryAt(heap, size).key, entryAt(heap, size).position);
  }
}
