// Loops over int32 ids, in which a negative one stands for none. They have no branch that the data could mispredict.
import { int32At } from "../../runtime/assembly/layout";

/** Copies the ids, with `filler` for the rows that are missing or, if told, for those that are present. */
export function fillMissing(ids: usize, validity: usize, fillsPresent: bool, count: i32, filler: i32, to: usize): void {
  const flip = fillsPresent ? 0xff : 0;
  const fillers = i32x4.splat(filler);
  for (let row = 0; row < count; row += 4) {
    const bits = i32x4.splat(((<i32>load<u8>(validity + (row >> 3))) ^ flip) >> (row & 4));
    const isFilled = i32x4.eq(v128.and(bits, i32x4(1, 2, 4, 8)), i32x4.splat(0));
    v128.store(to + (row << 2), v128.bitselect(fillers, v128.load(ids + (row << 2)), isFilled));
  }
}

/** Lists the rows without an id, and returns their number. */
export function listNegative(ids: usize, count: i32, rows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    store<i32>(rows + (found << 2), row);
    found += int32At(ids, row) >>> 31;
  }
  return found;
}

/** Lists the rows at which the ids from `next` on first appear, counting them from `start`, and returns their number. */
export function listFirstRows(ids: usize, count: i32, next: i32, start: i32, rows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    store<i32>(rows + (found << 2), start + row);
    found += i32(int32At(ids, row) == next + found);
  }
  return found;
}

/** Writes each row to its cell in a table of columns that are `height` long. The first row's id is that of the top cells. */
export function placeCells(ids: usize, columns: usize, first: i32, end: i32, height: i32, cells: usize): void {
  const top = int32At(ids, first);
  for (let row = first; row < end; row++) {
    store<i32>(cells + ((int32At(columns, row) * height + int32At(ids, row) - top) << 2), row);
  }
}

/** Copies the 8-byte values of the present rows, and returns their number. */
export function keepPresent(values: usize, validity: usize, count: i32, out: usize): i32 {
  let to = out;
  for (let row = 0; row < count; row += 8) {
    let bits = <u32>load<u8>(validity + (row >> 3));
    for (let from = values + (row << 3), end = values + (min(row + 8, count) << 3); from < end; from += 8) {
      store<u64>(to, load<u64>(from));
      to += (bits & 1) << 3;
      bits >>= 1;
    }
  }
  return <i32>((to - out) >> 3);
}
