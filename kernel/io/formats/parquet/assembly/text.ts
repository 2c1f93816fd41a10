// Text in a PLAIN page has each value after its length. Every function here may write 32 bytes too many.
import { copyWide } from "../../../../compute/codecs/assembly/lz4";

/** Where the value `count` further on begins, or 0 if the page ends before it. */
function skipTexts(at: usize, end: usize, count: i32): usize {
  for (; count > 0; count--) {
    const length = <usize>load<u32>(at);
    if (<u64>length + 4 > end - at) return 0;
    at += 4 + length;
  }
  return at;
}

/**
 * Copies the values that `decodeCodes` would pick to `text + offsets[0]`, and writes their ends after `offsets[0]`.
 * Returns -1 if the page does not hold them. Otherwise it returns whether one begins inside a character; if none does,
 * all are UTF-8 if their concatenation is.
 * @param cursor Two int32, twice: the address and the number of a value. They are left at the first value that was
 * read, and after the last.
 */
export function splitText(
  cursor: usize,
  end: usize,
  first: i32,
  rows: usize,
  count: i32,
  offsets: usize,
  text: usize,
): i32 {
  const least = first + (rows ? load<i32>(rows) : 0);
  const known = load<i32>(cursor, 12) <= least ? cursor + 8 : cursor;
  let at = skipTexts(load<u32>(known), end, least - load<i32>(known, 4));
  store<u64>(cursor, ((<u64>least) << 32) | at);
  let target = text + <usize>load<u32>(offsets);
  let isCut = 0;
  let next = least;
  for (const last = offsets + 4 * count; offsets < last; offsets += 4, next++) {
    if (rows) {
      const wanted = first + load<i32>(rows);
      if (at != 0) at = inline.always(skipTexts(at, end, wanted - next));
      next = wanted;
      rows += 4;
    }
    const length = <usize>load<u32>(at);
    if (at == 0 || <u64>length + 4 > end - at) return -1;
    isCut |= (<i32>(load<i8>(at, 4) < -0x40)) & (<i32>(length > 0));
    v128.store(target, v128.load(at, 4));
    v128.store(target, v128.load(at, 20), 16);
    if (length > 32) inline.always(copyWide(target + 32, at + 36, length - 32));
    at += 4 + length;
    target += length;
    store<u32>(offsets, <u32>(target - text), 4);
  }
  store<u64>(cursor, ((<u64>next) << 32) | at, 8);
  return isCut;
}

/** The reverse of `splitText`. Returns the end of what it wrote. */
export function joinText(offsets: usize, text: usize, count: usize, target: usize): usize {
  for (const last = offsets + 4 * count; offsets < last; offsets += 4) {
    const start = load<u32>(offsets);
    const length = load<u32>(offsets, 4) - start;
    store<u32>(target, length);
    inline.always(copyWide(target + 4, text + start, length));
    target += 4 + length;
  }
  return target;
}
