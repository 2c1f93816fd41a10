// Picks one value of each group. A group's place is the position of its value among those picked so far, or 0 if it has
// none. Rows whose id is negative do not count.
import { int32At } from "../../runtime/assembly/layout";
import { compareAt } from "../../text/assembly/compare";

/** In the order of `PREFERENCES` in kernels.ts. */
const enum Preference {
  First,
  Last,
  Least,
  Greatest,
}

/**
 * While rows compete, the place of a group that a row leads is `picked` plus that row. This lists those rows, gives their
 * groups the places that follow the `picked` values, and returns their number.
 */
export function listLeaders(ids: usize, count: i32, places: usize, picked: i32, rows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const id = int32At(ids, row);
    if (id < 0 || int32At(places, id) != picked + row) continue;
    store<i32>(places + (id << 2), picked + found);
    store<i32>(rows + (found++ << 2), row);
  }
  return found;
}

/** Lets the first or the last row of each group lead. Returns whether any row does. */
export function leadByPosition(preference: Preference, ids: usize, count: i32, places: usize, picked: i32): bool {
  let anyLeads = false;
  for (let row = 0; row < count; row++) {
    const id = int32At(ids, row);
    if (id < 0 || (preference == Preference.First && int32At(places, id) != 0)) continue;
    store<i32>(places + (id << 2), picked + row);
    anyLeads = true;
  }
  return anyLeads;
}

/** The values are the offsets of text, or else long decimals. */
function compare(left: usize, leftBytes: usize, a: i32, right: usize, rightBytes: usize, b: i32, isText: bool): i32 {
  if (isText) return inline.always(compareAt(left + (a << 2), leftBytes, right + (b << 2), rightBytes));
  const x = left + (a << 4);
  const y = right + (b << 4);
  if (load<i64>(x, 8) != load<i64>(y, 8)) return load<i64>(x, 8) < load<i64>(y, 8) ? -1 : 1;
  return i32(load<u64>(x) > load<u64>(y)) - i32(load<u64>(x) < load<u64>(y));
}

/**
 * Lets the least or the greatest row of each group lead, if it beats the group's value among the `held` ones. Returns
 * whether any row does.
 * @param codes Those of a dictionary, whose entries the values then are, or 0.
 * @param tried For each entry, the group that it was last tried for. At first that is none.
 */
export function leadByValue(
  preference: Preference,
  ids: usize,
  count: i32,
  places: usize,
  picked: i32,
  isText: bool,
  values: usize,
  bytes: usize,
  held: usize,
  heldBytes: usize,
  codes: usize,
  tried: usize,
): bool {
  const sign = preference == Preference.Least ? -1 : 1;
  let anyLeads = false;
  for (let row = 0; row < count; row++) {
    const id = int32At(ids, row);
    if (id < 0) continue;
    const entry = codes ? int32At(codes, row) : row;
    if (codes) {
      if (int32At(tried, entry) == id) continue;
      store<i32>(tried + (entry << 2), id);
    }
    const place = int32At(places, id);
    let order = sign;
    if (place >= picked) {
      const leader = codes ? int32At(codes, place - picked) : place - picked;
      order = inline.always(compare(values, bytes, entry, values, bytes, leader, isText));
    } else if (place > 0) order = inline.always(compare(values, bytes, entry, held, heldBytes, place, isText));
    if (order * sign <= 0) continue;
    store<i32>(places + (id << 2), picked + row);
    anyLeads = true;
  }
  return anyLeads;
}
