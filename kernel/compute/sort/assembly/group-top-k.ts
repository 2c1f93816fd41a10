// Keeps the best few rows of each group. A group's places lie together, best first. Each is a word to rank by and then
// a holder, which settles ties: the number of an entrant, above which one bit says that its value is missing. An empty
// place has all bits set.
import { int32At, isMissing } from "../../runtime/assembly/layout";
import { Kind, orderWord } from "./order-word";

const PLACE: i32 = 16;

/** Turns numbers into words, where they are, so that the least word wins. `flip` is -1 to descend, else 0. */
export function rankValues(values: usize, kind: Kind, flip: i32, validity: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    const word = inline.always(orderWord(kind, values + (row << 3))) ^ (<u64>(<i64>flip));
    store<u64>(values + (row << 3), word | -u64(isMissing(validity, row)));
  }
}

/** Lists the rows that take a place, counting them from `start`, and returns their number. The first is `entrant`. */
export function admit(
  ids: usize,
  words: usize,
  validity: usize,
  count: i32,
  places: usize,
  placesEach: i32,
  entrant: i32,
  start: i32,
  rows: usize,
): i32 {
  const stride = PLACE * placesEach;
  const lastPlaces = places + stride - PLACE;
  let hopeful = 0;
  for (let row = 0; row < count; row++) {
    store<i32>(rows + (hopeful << 2), row);
    hopeful += i32(load<u64>(words + (row << 3)) <= load<u64>(lastPlaces + int32At(ids, row) * stride));
  }
  let admitted = 0;
  for (let at = 0; at < hopeful; at++) {
    const row = int32At(rows, at);
    const word = load<u64>(words + (row << 3));
    const holder = (u64(isMissing(validity, row)) << 32) | (<u64>(entrant + admitted));
    let place = lastPlaces + int32At(ids, row) * stride;
    if (!beats(word, holder, place)) continue;
    for (const first = place + PLACE - stride; place > first && beats(word, holder, place - PLACE); place -= PLACE) {
      v128.store(place, v128.load(place - PLACE));
    }
    store<u64>(place, word);
    store<u64>(place, holder, 8);
    store<i32>(rows + (admitted++ << 2), start + row);
  }
  return admitted;
}

function beats(word: u64, holder: u64, place: usize): bool {
  return <bool>(i32(word < load<u64>(place)) | (i32(word == load<u64>(place)) & i32(holder < load<u64>(place, 8))));
}

/** Lists, in order, the entrants that still hold one of `count` places, and returns their number. */
export function listHolders(places: usize, count: i32, entrants: i32, rows: usize): i32 {
  memory.fill(rows, 0, (<usize>entrants) << 2);
  for (let place = 0; place < count; place++) {
    const entrant = load<i32>(places + place * PLACE, 8);
    if (entrant >= 0) store<i32>(rows + (entrant << 2), 1);
  }
  let found = 0;
  for (let entrant = 0; entrant < entrants; entrant++) {
    const holds = int32At(rows, entrant);
    store<i32>(rows + (found << 2), entrant);
    found += holds;
  }
  return found;
}
