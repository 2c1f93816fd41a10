import { BACKSLASH, byteAt, code, copy, isContinuation, QUOTE } from "../../../../compute/text/assembly/ascii";
import { firstEntry, markMissing, rowCount, stride, values } from "../../fields/assembly/fields";
import { hexAt, unescaped } from "./tokens";

const REPLACEMENT = 0xfffd;
const COMPARAND = memory.data<u8>([92]);

function putCodePoint(target: usize, point: i32): usize {
  const more = <i32>(point >= 0x80) + <i32>(point >= 0x800) + <i32>(point >= 0x10000);
  store<u8>(target, (more == 0 ? 0 : 0xff80 >> more) | (point >> (6 * more)));
  for (let at = 1; at <= more; at++) store<u8>(target + at, 0x80 | ((point >> (6 * (more - at))) & 63));
  return target + more + 1;
}

/** Copies the inside of a string that is known to be well formed. Half of a surrogate pair becomes U+FFFD. */
export function copyUnescaped(target: usize, start: usize, end: usize): usize {
  const backslash = v128.load8_splat(COMPARAND);
  while (start < end) {
    const bytes = v128.load(start);
    v128.store(target, bytes);
    const plain = min(<usize>ctz(i8x16.bitmask(i8x16.eq(bytes, backslash)) | 0x10000), end - start);
    target += plain;
    start += plain;
    if (plain == 16 || start == end) continue;
    if (byteAt(start + 1) != code("u")) {
      store<u8>(target++, unescaped(byteAt(start + 1)));
      start += 2;
      continue;
    }
    let point = hexAt(start + 2);
    start += 6;
    if (point >> 11 == 0x1b) {
      const low = byteAt(start) == BACKSLASH && byteAt(start + 1) == code("u") ? hexAt(start + 2) : 0;
      const isPair = point >> 10 == 0x36 && low >> 10 == 0x37;
      point = isPair ? 0x10000 + ((point & 1023) << 10) + (low & 1023) : REPLACEMENT;
      if (isPair) start += 6;
    }
    target = putCodePoint(target, point);
  }
  return target;
}

/**
 * Writes offsets as the values, and the text at `text`. A value that is no string is copied as it is written. One that
 * begins inside a character does not fit, so all values are UTF-8 if their concatenation is.
 */
export function parseText(text: usize): i32 {
  let target = text;
  let entry = firstEntry;
  store<u32>(values, 0);
  for (let row = 0; row < rowCount; row++, entry += stride) {
    const start = <usize>load<u32>(entry) + 1;
    const end = <usize>load<u32>(entry, 4);
    if (start == end) markMissing(row);
    else if (byteAt(start) != QUOTE) target = copy(target, start, end - start);
    else if (isContinuation(byteAt(start + 1))) return row;
    else target = inline.always(copyUnescaped(target, start + 1, end - 1));
    store<u32>(values + (row << 2), target - text, 4);
  }
  return rowCount;
}
