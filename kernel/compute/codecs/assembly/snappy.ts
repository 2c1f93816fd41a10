// Decodes Snappy's raw format, in which each tag stands for some literal bytes or for a match.
import { copyMatch, copyWide } from "./lz4";

/** Four uint16 for each tag: its length, the high bits of its distance, and a mask for the bytes of the low bits. */
const TAGS = memory.data(256 * 8, 16);
for (let tag: u32 = 0; tag < 256; tag++) {
  const kind = tag & 3;
  store<u16>(TAGS + 8 * tag, kind == 1 ? ((tag >> 2) & 7) + 4 : (tag >> 2) + 1);
  store<u16>(TAGS + 8 * tag, kind == 1 ? (tag >> 5) << 8 : 0, 2);
  store<u16>(TAGS + 8 * tag, kind == 1 ? 0xff : kind == 2 ? 0xffff : 0, 4);
}

/** Masks for the first one to four bytes of a word. */
const FIRST_BYTES = memory.data<u64>([0xff, 0xffff, 0xffffff, 0xffffffff]);

/** A literal of more bytes has its length after its tag. */
const LONGEST_IN_TAG: usize = 60;

function lengthOf(tag: usize): usize {
  return load<u16>(8 * tag, TAGS);
}

/** Gives 0 for a literal, and for a match whose distance takes four bytes. */
function distanceOf(tag: usize, after: usize): usize {
  return load<u16>(8 * tag, TAGS + 2) | (load<u16>(after) & load<u16>(8 * tag, TAGS + 4));
}

/** Returns whether the block is well formed, and fills the output exactly. */
export function decodeSnappy(at: usize, end: usize, start: usize, outEnd: usize): bool {
  let size: u64 = 0;
  for (let shift: u64 = 0, byte: u64 = 128; byte > 127 && shift < 35; shift += 7) {
    byte = load<u8>(at++);
    size |= (byte & 127) << shift;
  }
  if (size != <u64>(outEnd - start)) return false;
  let out = start;
  while (at < end && out < outEnd) {
    const tag = <usize>load<u8>(at);
    // A number is mostly a literal of up to four bytes and then a match for the rest. One store writes both.
    if ((tag & 0xf3) == 0) {
      const next = at + (tag >> 2) + 2;
      const second = <usize>load<u8>(next);
      const distance = inline.always(distanceOf(second, next + 1));
      const total = (tag >> 2) + 1 + inline.always(lengthOf(second));
      if (total <= 8 && distance >= total && distance <= out - start && next < end) {
        const match = load<u64>(out - distance);
        store<u64>(out, match ^ ((match ^ load<u64>(at, 1)) & load<u64>(2 * tag, FIRST_BYTES)));
        at = next + (second & 3) + 1;
        out += total;
        continue;
      }
    }
    const kind = tag & 3;
    let length = inline.always(lengthOf(tag));
    if (kind != 0) {
      let distance = inline.always(distanceOf(tag, at + 1));
      at += kind + 1;
      if (length <= 16 && distance >= length && distance <= out - start) v128.store(out, v128.load(out - distance));
      else {
        if (kind == 3) distance = load<u32>(at++ - 3);
        if (distance - 1 >= out - start || length > outEnd - out) return false;
        inline.always(copyMatch(out, distance, length));
      }
    } else if (length <= 16) {
      v128.store(out, v128.load(at, 1));
      at += (tag >> 2) + 2;
    } else {
      const extra = length > LONGEST_IN_TAG ? length - LONGEST_IN_TAG : 0;
      if (extra != 0) length = (load<u32>(at, 1) & (u32.MAX_VALUE >> (32 - 8 * extra))) + 1;
      at += 1 + extra;
      if (at > end || length - 1 >= end - at || length > outEnd - out) return false;
      if (length > 256) memory.copy(out, at, length);
      else inline.always(copyWide(out, at, length));
      at += length;
    }
    out += length;
  }
  return at == end && out == outEnd;
}
