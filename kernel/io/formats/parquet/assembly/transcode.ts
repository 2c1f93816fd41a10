// Rewrites the values of a page that has a rarer encoding as PLAIN ones.
import { copyWide } from "../../../../compute/codecs/assembly/lz4";
import { int32At } from "../../../../compute/runtime/assembly/layout";

/** Where the next varint lies. It stops at the end of the page, and moves one past that to tell of a fault. */
let position: usize = 0;

function nextVarint(end: usize): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0; shift < 70 && position < end; shift += 7) {
    const byte = <u64>load<u8>(position++);
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
  position = end + 1;
  return 0;
}

function nextSigned(end: usize): u64 {
  const folded = nextVarint(end);
  return (folded >> 1) ^ (0 - (folded & 1));
}

/**
 * Decodes `count` DELTA_BINARY_PACKED integers of 4 or 8 bytes, at least one. Returns where they end, or 0 if they are
 * damaged.
 */
export function decodeDeltas(start: usize, end: usize, count: u32, out: usize, size: usize): usize {
  position = start;
  const blockLength = nextVarint(end);
  const miniblocks = nextVarint(end);
  const total = nextVarint(end);
  let value = nextSigned(end);
  if (position > end || total < count || miniblocks == 0 || blockLength >> 31) return 0;
  const length = <u32>(blockLength / miniblocks);
  if (length == 0 || length & 7) return 0;
  store<u64>(out, value);
  for (count--; count > 0;) {
    const least = nextSigned(end);
    if (position > end || miniblocks > end - position) return 0;
    let at = position + <usize>miniblocks;
    for (let widths = position, last = at; widths < last && count > 0; widths++) {
      const width = <u64>load<u8>(widths);
      const taken = min(length, count);
      if (width > 64 || (width * taken + 7) >> 3 > end - at) return 0;
      const mask = width == 64 ? u64.MAX_VALUE : ((<u64>1) << width) - 1;
      for (let left = taken, bit: u64 = 0; left > 0; left--, bit += width) {
        const from = at + <usize>(bit >> 3);
        const word = (load<u64>(from) >> (bit & 7)) | (((<u64>load<u8>(from, 8)) << 1) << (63 - (bit & 7)));
        value += least + (word & mask);
        store<u64>((out += size), value);
      }
      count -= taken;
      at += <usize>min<u64>((width * length) >> 3, end - at);
    }
    position = at;
  }
  return position;
}

/**
 * The bytes of the texts that each repeat a prefix of the one before and add a suffix, or -1 if those make no sense.
 * @param prefixes Their int32 lengths, or 0 if there are none.
 * @param size The length that each text must have, or 0 for any.
 */
export function measureDeltaTexts(prefixes: usize, suffixes: usize, count: i32, stored: usize, size: usize): f64 {
  let total: u64 = 0;
  for (let at = 0, length: usize = 0; at < count; at++) {
    const prefix = prefixes ? <usize>int32At(prefixes, at) : 0;
    const suffix = <usize>int32At(suffixes, at);
    if (prefix > length || suffix > stored || (size != 0 && prefix + suffix != size)) return -1;
    stored -= suffix;
    length = prefix + suffix;
    total += length;
  }
  return <f64>total;
}

/** Writes the texts that have been measured, each after its length in `lengthSize` bytes, which is 4 or 0. */
export function joinDeltaTexts(
  prefixes: usize,
  suffixes: usize,
  count: i32,
  bytes: usize,
  out: usize,
  lengthSize: usize,
): void {
  for (let at = 0, last = out; at < count; at++) {
    const prefix = prefixes ? <usize>int32At(prefixes, at) : 0;
    const suffix = <usize>int32At(suffixes, at);
    store<u32>(out, prefix + suffix);
    out += lengthSize;
    if (prefix != 0) inline.always(copyWide(out, last, prefix));
    inline.always(copyWide(out + prefix, bytes, suffix));
    last = out;
    out += prefix + suffix;
    bytes += suffix;
  }
}

/** Undoes BYTE_STREAM_SPLIT, which has the first bytes of all values, then all the second bytes, and so on. */
export function joinByteStreams(streams: usize, count: usize, size: usize, out: usize): void {
  let byte: usize = 0;
  for (; byte + 4 <= size; byte += 4, streams += 4 * count) {
    for (let at = streams, to = out + byte; at < streams + count; at++, to += size) {
      const low = (<u32>load<u8>(at)) | ((<u32>load<u8>(at + count)) << 8);
      store<u32>(to, low | ((<u32>load<u8>(at + 2 * count)) << 16) | ((<u32>load<u8>(at + 3 * count)) << 24));
    }
  }
  for (; byte < size; byte++, streams += count) {
    for (let at: usize = 0; at < count; at++) store<u8>(out + at * size + byte, load<u8>(streams + at));
  }
}
