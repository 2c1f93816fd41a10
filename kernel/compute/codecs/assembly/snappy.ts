// Decodes Snappy's raw format, in which each tag stands for some literal bytes or for a match.
import { copyMatch, copyWide } from "./lz4";

/** For each tag: its length, and above that the high bits of a short match's distance. */
const TAGS = memory.data(256 * 2, 16);
for (let tag: u32 = 0; tag < 256; tag++) {
  store<u16>(TAGS + 2 * tag, (tag & 3) == 1 ? (((tag >> 2) & 7) + 4) | ((tag >> 5) << 8) : (tag >> 2) + 1);
}

/** A literal of more bytes has its length after its tag. */
const LONGEST_IN_TAG: usize = 60;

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
    const kind = tag & 3;
    const entry = <usize>load<u16>(2 * tag, TAGS);
    let length = entry & 255;
    let distance = (entry & 0x700) | (load<u32>(at, 1) & (<u32>(((<u64>1) << (8 * kind)) - 1)));
    // Most tags are short, and which kind comes next cannot be predicted. So those take no branch.
    const reach = select<usize>(distance, length, kind != 0);
    if ((<i32>(length <= 16)) & (<i32>(reach >= length)) & (<i32>(distance <= out - start)) & (<i32>(kind != 3))) {
      v128.store(out, v128.load(select<usize>(out - distance, at + 1, kind != 0)));
      at += select<usize>(kind + 1, (tag >> 2) + 2, kind != 0);
    } else if (kind == 0) {
      const extra = length > LONGEST_IN_TAG ? length - LONGEST_IN_TAG : 0;
      if (extra != 0) length = (load<u32>(at, 1) & (u32.MAX_VALUE >> (32 - 8 * extra))) + 1;
      at += 1 + extra;
      if (at > end || length - 1 >= end - at || length > outEnd - out) return false;
      if (length > 256) memory.copy(out, at, length);
      else inline.always(copyWide(out, at, length));
      at += length;
    } else {
      if (kind == 3) distance = load<u32>(at, 1);
      if (distance - 1 >= out - start || length > outEnd - out) return false;
      inline.always(copyMatch(out, distance, length));
      at += kind == 3 ? 5 : kind + 1;
    }
    out += length;
  }
  return at == end && out == outEnd;
}
