// Sets of int32 or int64 keys, as bitmaps and as Bloom filters. A Bloom filter keeps the four bits of a key in one word.
import { at, isMissing } from "../../runtime/assembly/layout";
import { spread } from "./hash";

/** The key's distance from `least`, or `span` if it is out of range. */
export function offsetOf(key: i64, least: i64, span: u32): u32 {
  return <u32>min(<u64>(key - least), <u64>span);
}

function wordOf(bits: usize, words: u32, hash: u64): usize {
  return bits + ((<usize>(((hash >> 32) * words) >> 32)) << 3);
}

function maskOf(hash: u64): u64 {
  const one: u64 = 1;
  return (one << (hash >> 8)) | (one << (hash >> 14)) | (one << (hash >> 20)) | (one << (hash >> 26));
}

/** `size` is the span of a bitmap, which has a clear bit after that, or the words of a Bloom filter. */
export function addToFilter(
  bits: usize,
  isExact: bool,
  least: i64,
  size: u32,
  keys: usize,
  isWide: bool,
  count: i32,
  validity: usize,
): void {
  for (let row = 0; row < count; row++) {
    if (isMissing(validity, row)) continue;
    const key = isWide ? at<i64>(keys, row) : <i64>at<i32>(keys, row);
    const hash = isExact ? <u64>(key - least) : inline.always(spread(key));
    const word = isExact ? bits + ((<usize>(hash >> 6)) << 3) : wordOf(bits, size, hash);
    store<u64>(word, load<u64>(word) | (isExact ? (<u64>1) << hash : inline.always(maskOf(hash))));
  }
}

/** Writes a bit for each key, and for as many more as make a multiple of 8. */
export function testFilter(
  bits: usize,
  isExact: bool,
  least: i64,
  size: u32,
  keys: usize,
  isWide: bool,
  count: i32,
  out: usize,
): void {
  const end = out + ((count + 7) >> 3);
  if (isExact && isWide) testBitmap<i64>(bits, least, size, keys, out, end);
  else if (isExact) testBitmap<i32>(bits, least, size, keys, out, end);
  else if (isWide) testBloom<i64>(bits, size, keys, out, end);
  else testBloom<i32>(bits, size, keys, out, end);
}

function inBitmap(bits: usize, least: i64, span: u32, key: i64): u32 {
  const offset = inline.always(offsetOf(key, least, span));
  return (at<u32>(bits, offset >> 5) >> offset) & 1;
}

function fourInBitmap<T>(bits: usize, least: i64, span: u32, keys: usize): u32 {
  return (
    inline.always(inBitmap(bits, least, span, <i64>load<T>(keys))) |
    (inline.always(inBitmap(bits, least, span, <i64>load<T>(keys, sizeof<T>()))) << 1) |
    (inline.always(inBitmap(bits, least, span, <i64>load<T>(keys, 2 * sizeof<T>()))) << 2) |
    (inline.always(inBitmap(bits, least, span, <i64>load<T>(keys, 3 * sizeof<T>()))) << 3)
  );
}

function testBitmap<T>(bits: usize, least: i64, span: u32, keys: usize, out: usize, end: usize): void {
  for (; out < end; out++, keys += 8 * sizeof<T>()) {
    const low = inline.always(fourInBitmap<T>(bits, least, span, keys));
    store<u8>(out, low | (inline.always(fourInBitmap<T>(bits, least, span, keys + 4 * sizeof<T>())) << 4));
  }
}

function inBloom(bits: usize, words: u32, key: i64): u32 {
  const hash = inline.always(spread(key));
  return u32((inline.always(maskOf(hash)) & ~load<u64>(inline.always(wordOf(bits, words, hash)))) == 0);
}

function testBloom<T>(bits: usize, words: u32, keys: usize, out: usize, end: usize): void {
  for (; out < end; out++) {
    let byte: u32 = 0;
    let bit: u32 = 0;
    do {
      byte |= inline.always(inBloom(bits, words, <i64>load<T>(keys))) << bit;
      byte |= inline.always(inBloom(bits, words, <i64>load<T>(keys, sizeof<T>()))) << (bit + 1);
      keys += 2 * sizeof<T>();
    } while ((bit += 2) < 8);
    store<u8>(out, byte);
  }
}
