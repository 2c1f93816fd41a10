// A set of values, as a hash table of their keys. A free slot holds the key of one member, so no key is set aside for it.
import { GOLDEN_RATIO } from "../../elementwise/assembly/generators";
import { forTypes, Type } from "../../elementwise/assembly/loops";
import { at, keyOf, put } from "../../sort/assembly/sort-values";

/** The slots follow it. */
@unmanaged
class Table {
  free: u64;
  slots: usize;
}

const SLOTS: usize = 16;

/** The slot that has the key, or else the free one where it belongs. */
function slotOf(table: usize, key: u64, free: u64, slots: usize): usize {
  const hash = ((key ^ (key >> 32)) * GOLDEN_RATIO) >> 32;
  let slot = ((hash * (slots as u64)) >> 32) as usize;
  for (let held = at<u64>(table + SLOTS, slot); usize(held != key) & usize(held != free);) {
    if (++slot == slots) slot = 0;
    held = at<u64>(table + SLOTS, slot);
  }
  return slot;
}

class Add {
  run<T>(count: usize, table: usize, values: usize, slots: usize, first: usize): void {
    const head = changetype<Table>(table);
    if (first == 0) {
      head.free = keyOf<T>(at<T>(values, 0));
      head.slots = slots;
      for (let slot: usize = 0; slot < slots; slot++) put<u64>(table + SLOTS, slot, head.free);
    }
    for (let i: usize = 0; i < count; i++) {
      const key = keyOf<T>(at<T>(values, i));
      put<u64>(table + SLOTS, slotOf(table, key, head.free, slots), key);
    }
  }
}

/** Adds the members from position `first` on. The table has room for its head of 16 bytes and more slots than members. */
export function addMembers(type: Type, count: usize, table: usize, values: usize, slots: usize, first: usize): void {
  forTypes<Add>(type, count, table, values, slots, first);
}

class Find {
  run<T>(count: usize, out: usize, values: usize, table: usize, _c: usize): void {
    const free = changetype<Table>(table).free;
    const slots = changetype<Table>(table).slots;
    for (let i: usize = 0; i < count; i++) {
      const value = at<T>(values, i);
      const key = inline.always(keyOf<T>(value));
      const held = at<u64>(table + SLOTS, inline.always(slotOf(table, key, free, slots)));
      put<u8>(out, i, u8(held == key) & u8(value == value));
    }
  }
}

/** Writes a bool for whether each value is a member. NaN never is. */
export function findMembers(type: Type, count: usize, out: usize, values: usize, table: usize): void {
  forTypes<Find>(type, count, out, values, table);
}
