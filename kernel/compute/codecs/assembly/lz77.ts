// Encodes Snappy and LZ4 blocks. Both are literals and matches by turns, so one greedy search serves both.
import { copyWide, EXTENDED, SHORTEST_MATCH } from "./lz4";

const MOST_HASH_BITS: u32 = 14;
/** By the hash of four bytes: the low 16 bits of the position where they were last seen. */
const LAST_SEEN = memory.data(2 << MOST_HASH_BITS, 16);

/** LZ4 wants no match to start in the last 12 bytes, and none to reach into the last 5. */
const NO_MATCH_STARTS: usize = 12;
const NO_MATCH_REACHES: usize = 5;

/** The search takes longer steps after each 32 misses, and so passes quickly over what it cannot shrink. */
const MISS_BITS: usize = 5;

function slotOf(word: u32, shift: u32): usize {
  return LAST_SEEN + (((word * 0x9e3779b1) >> shift) << 1);
}

function matchEnd(at: usize, distance: usize, limit: usize): usize {
  do {
    const difference = load<u64>(at) ^ load<u64>(at - distance);
    if (difference != 0) return min(at + <usize>(ctz(difference) >> 3), limit);
    at += 8;
  } while (at < limit);
  return limit;
}

function snappyLiterals(out: usize, from: usize, count: usize): usize {
  if (count == 0) return out;
  const lengthBytes: usize = count <= 60 ? 0 : (39 - clz(count - 1)) >> 3;
  store<u8>(out, (lengthBytes == 0 ? count - 1 : 59 + lengthBytes) << 2);
  store<u32>(out + 1, count - 1);
  out += 1 + lengthBytes;
  inline.always(copyWide(out, from, count));
  return out + count;
}

function snappyMatch(out: usize, distance: usize, length: usize): usize {
  // A copy has at most 64 bytes. Steps of 60 leave the last one at least 4, which its short form needs.
  for (; length > 64; length -= 60, out += 3) store<u32>(out, (distance << 8) | (59 << 2) | 2);
  const isShort = length < 12 && distance < 2048;
  const short = ((distance & 255) << 8) | ((distance >> 8) << 5) | ((length - 4) << 2) | 1;
  store<u32>(out, select(short, (distance << 8) | ((length - 1) << 2) | 2, isShort));
  return out + 3 - <usize>isShort;
}

/** Writes the part of a length that its half of the token has no room for. */
function lz4Length(out: usize, length: usize): usize {
  if (length < EXTENDED) return out;
  for (length -= EXTENDED; length >= 255; length -= 255) store<u8>(out++, 255);
  store<u8>(out, length);
  return out + 1;
}

/** @param extra How much longer than the shortest the next match is. */
function lz4Literals(out: usize, from: usize, count: usize, extra: usize): usize {
  store<u8>(out, (min(count, EXTENDED) << 4) | min(extra, EXTENDED));
  out = inline.always(lz4Length(out + 1, count));
  inline.always(copyWide(out, from, count));
  return out + count;
}

function encode(start: usize, size: usize, out: usize, isSnappy: bool): usize {
  const bits = min(32 - clz<u32>(size | 255), MOST_HASH_BITS);
  const shift = 32 - bits;
  memory.fill(LAST_SEEN, 0, 2 << bits);
  const end = start + size;
  const lastStart = end - min(size, NO_MATCH_STARTS);
  let literals = start;
  let step: usize = 1 << MISS_BITS;
  for (let at = start + 1; at < lastStart;) {
    const word = load<u32>(at);
    const slot = inline.always(slotOf(word, shift));
    const distance = (at - start - load<u16>(slot)) & 0xffff;
    store<u16>(slot, at - start);
    if (load<u32>(at - distance) != word || distance == 0) {
      at += step++ >> MISS_BITS;
      continue;
    }
    const length = inline.always(matchEnd(at + SHORTEST_MATCH, distance, end - NO_MATCH_REACHES)) - at;
    if (isSnappy) {
      out = inline.always(snappyLiterals(out, literals, at - literals));
      out = inline.always(snappyMatch(out, distance, length));
    } else {
      out = inline.always(lz4Literals(out, literals, at - literals, length - SHORTEST_MATCH));
      store<u16>(out, distance);
      out = inline.always(lz4Length(out + 2, length - SHORTEST_MATCH));
    }
    literals = at += length;
    step = 1 << MISS_BITS;
    store<u16>(inline.always(slotOf(load<u32>(at - 1), shift)), at - 1 - start);
  }
  return isSnappy ? snappyLiterals(out, literals, end - literals) : lz4Literals(out, literals, end - literals, 0);
}

/** Gives where the output ends. */
export function encodeLz4(start: usize, size: usize, out: usize): usize {
  return inline.always(encode(start, size, out, false));
}

/** Gives where the output ends. It begins with the size as a varint. */
export function encodeSnappy(start: usize, size: usize, out: usize): usize {
  let rest = size;
  for (; rest > 127; rest >>= 7) store<u8>(out++, rest | 128);
  store<u8>(out++, rest);
  return inline.always(encode(start, size, out, true));
}
