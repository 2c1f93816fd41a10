// UTF-8 bytes, by address. A vector may be read or written past the end of a text, since allocations end in padding.
import { copy as copyBytes } from "./ascii";

export function offsetAt(offsets: usize, row: i32): usize {
  return <usize>load<i32>(offsets + 4 * row);
}

export function setOffset(offsets: usize, row: i32, offset: usize): void {
  store<i32>(offsets + 4 * row, <i32>offset);
}

/** Returns the end of the copy. It may write up to 16 bytes past that. */
export function copy(start: usize, end: usize, target: usize): usize {
  return inline.always(copyBytes(target, start, end - start));
}

export function isSame(a: usize, b: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const unequal = i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (unequal != 0) return at + ctz(unequal) >= length;
  }
  return true;
}

/** Where a needle that is not empty first occurs, or `end`. Only places with its first, middle and last byte are compared. */
export function find(start: usize, end: usize, needle: usize, length: usize): usize {
  const first = v128.load8_splat(needle);
  const middle = v128.load8_splat(needle + (length >> 1));
  const last = v128.load8_splat(needle + length - 1);
  for (let at = start; at + length <= end; at += 16) {
    const ends = v128.and(i8x16.eq(v128.load(at), first), i8x16.eq(v128.load(at + length - 1), last));
    let places = i8x16.bitmask(v128.and(ends, i8x16.eq(v128.load(at + (length >> 1)), middle)));
    for (; places != 0; places &= places - 1) {
      const place = at + ctz(places);
      if (place + length > end) return end;
      if (isSame(place, needle, length)) return place;
    }
  }
  return end;
}

/** The start of the code point after the one at `at`. */
export function nextPoint(at: usize): usize {
  return at + max(1, clz(~((<u32>load<u8>(at)) << 24)));
}

export function previousPoint(at: usize, start: usize): usize {
  do at--;
  while (at > start && (load<u8>(at) & 0xc0) == 0x80);
  return at;
}
