// A page holds only the values that are present. These kernels go between its rows and those values.
import { int32At } from "../../../../compute/runtime/assembly/layout";

/**
 * For those of the rows `first + rows[i]` that are `present`, writes the numbers of their values, and returns how many.
 * For the others, it clears bit `at + i` of `validity`.
 */
export function numberPresentRows(
  present: usize,
  first: i32,
  rows: usize,
  count: i32,
  validity: usize,
  at: i32,
  out: usize,
): i32 {
  let found = 0;
  for (let done = 0, passed = 0, before = 0; done < count; done++, at++) {
    const row = first + int32At(rows, done);
    for (; passed < row >> 6; passed++) before += <i32>popcnt(load<u64>(present + (passed << 3)));
    const word = load<u64>(present + (passed << 3));
    const bit = (<i32>(word >> row)) & 1;
    store<i32>(out + (found << 2), before + <i32>popcnt(word & (((<u64>1) << row) - 1)));
    found += bit;
    store<u8>(validity + (at >> 3), (<i32>load<u8>(validity + (at >> 3))) & ~((bit ^ 1) << (at & 7)));
  }
  return found;
}

function bitAt(bits: usize, row: i32): usize {
  return ((<usize>load<u8>(bits + (row >> 3))) >> (row & 7)) & 1;
}

function spreadAs<T>(items: usize, present: i32, validity: usize, at: i32, count: i32): void {
  let from = items + (present - 1) * sizeof<T>();
  for (let to = items + (count - 1) * sizeof<T>(), row = at + count - 1; to != from; to -= sizeof<T>(), row--) {
    store<T>(to, load<T>(from));
    from -= bitAt(validity, row) * sizeof<T>();
  }
}

/**
 * Moves the first `present` items to their rows, which are the `count` from bit `at` of `validity`. A missing row of a
 * number's size repeats the item before it, even the one before `items`. That suits both codes and offsets.
 */
export function spreadPresent(items: usize, size: usize, present: i32, validity: usize, at: i32, count: i32): void {
  if (size == 4) return spreadAs<u32>(items, present, validity, at, count);
  if (size == 8) return spreadAs<u64>(items, present, validity, at, count);
  if (size == 1) return spreadAs<u8>(items, present, validity, at, count);
  if (size == 2) return spreadAs<u16>(items, present, validity, at, count);
  if (size == 16) return spreadAs<v128>(items, present, validity, at, count);
  for (let row = count - 1; row >= present; row--) {
    if (bitAt(validity, at + row)) memory.copy(items + row * size, items + --present * size, size);
    else memory.fill(items + row * size, 0, size);
  }
}
