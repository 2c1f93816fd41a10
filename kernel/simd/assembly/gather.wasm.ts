// Copies values by position. `rows` lists `count` int32 positions.
import { int32At } from "./columns/layout";

const TILE: i32 = 1024;
const BOUNDS = memory.data(TILE * 8, 16);

export function gather8(from: usize, rows: usize, count: i32, to: usize): void {
  gather<i8>(from, rows, count, to);
}

export function gather16(from: usize, rows: usize, count: i32, to: usize): void {
  gather<i16>(from, rows, count, to);
}

export function gather32(from: usize, rows: usize, count: i32, to: usize): void {
  gather<i32>(from, rows, count, to);
}

export function gather64(from: usize, rows: usize, count: i32, to: usize): void {
  gather<i64>(from, rows, count, to);
}

function gather<T>(from: usize, rows: usize, count: i32, to: usize): void {
  const end = rows + ((<usize>count) << 2);
  for (; rows + 16 <= end; rows += 16, to += 4 * sizeof<T>()) {
    store<T>(to, load<T>(from + (load<usize>(rows) << alignof<T>())));
    store<T>(to, load<T>(from + (load<usize>(rows, 4) << alignof<T>())), sizeof<T>());
    store<T>(to, load<T>(from + (load<usize>(rows, 8) << alignof<T>())), 2 * sizeof<T>());
    store<T>(to, load<T>(from + (load<usize>(rows, 12) << alignof<T>())), 3 * sizeof<T>());
  }
  for (; rows < end; rows += 4, to += sizeof<T>()) store<T>(to, load<T>(from + (load<usize>(rows) << alignof<T>())));
}

/**
 * Copies text to `to`, and writes `count + 1` offsets that count on from `base`.
 * Returns the number of bytes, or -1 if they would pass `room`.
 */
export function gatherText(
  offsets: usize,
  bytes: usize,
  rows: usize,
  count: i32,
  base: i32,
  ends: usize,
  to: usize,
  room: i32,
): i32 {
  let place = 0;
  store<i32>(ends, base);
  for (let first = 0; first < count; first += TILE) {
    const tile = min(TILE, count - first);
    // The bounds come first, in a loop of their own, so that many of their cache misses overlap, and then the texts'.
    for (let at = 0; at < tile; at++) {
      store<u64>(BOUNDS + (at << 3), load<u64>(offsets + ((<usize>int32At(rows, first + at)) << 2)));
    }
    for (let at = 0; at < tile; at++) {
      const start = load<i32>(BOUNDS + (at << 3));
      const length = load<i32>(BOUNDS + (at << 3), 4) - start;
      if (place + length > room) return -1;
      // A vector may run past a value's end; the next value overwrites that.
      v128.store(to + place, v128.load(bytes + start));
      for (let byte = 16; byte < length; byte += 16) v128.store(to + place + byte, v128.load(bytes + start + byte));
      place += length;
      store<i32>(ends + ((<usize>(first + at)) << 2), base + place, 4);
    }
  }
  return place;
}
