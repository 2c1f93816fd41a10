// Decodes LZ4 blocks. pyarrow links the blocks of a frame, so a match may lie in an earlier one.
//
// Copies move 16 bytes at a time, and so run on into the padding that ends every allocation.

export const SHORTEST_MATCH: usize = 4;
/** A token's half of this value is followed by more bytes of length. */
export const EXTENDED: usize = 15;

export function copyWide(out: usize, from: usize, length: usize): void {
  const end = out + length;
  do {
    v128.store(out, v128.load(from));
    out += 16;
    from += 16;
  } while (out < end);
}

export function copyMatch(out: usize, distance: usize, length: usize): void {
  if (distance >= 16) return inline.always(copyWide(out, out - distance, length));
  // A near match repeats a pattern. One vector holds it as often as it fits, and is stored at that stride.
  const pattern = i8x16.swizzle(v128.load(out - distance), v128.load(REPEATS + 16 * distance));
  const stride = load<u8>(STRIDES + distance) as usize;
  const end = out + length;
  do {
    v128.store(out, pattern);
    out += stride;
  } while (out < end);
}

const REPEATS = memory.data(16 * 16, 16);
const STRIDES = memory.data(16);
for (let distance: usize = 1; distance < 16; distance++) {
  store<u8>(STRIDES + distance, 16 - (16 % distance));
  for (let lane: usize = 0; lane < 16; lane++) store<u8>(REPEATS + 16 * distance + lane, lane % distance);
}

/**
 * Gives where the output ends, or 0 if the block is malformed or does not fit.
 * @param history Where the output that a match may refer to begins.
 */
export function decodeLz4(at: usize, end: usize, history: usize, out: usize, outEnd: usize): usize {
  while (at < end) {
    const token = load<u8>(at++) as usize;
    let literals = token >> 4;
    if (literals == EXTENDED) {
      let more: usize;
      do literals += more = load<u8>(at++);
      while (more == 255 && at < end);
    }
    if (at > end || literals > end - at || literals > outEnd - out) return 0;
    inline.always(copyWide(out, at, literals));
    at += literals;
    out += literals;
    if (at == end) return out;

    const distance = load<u16>(at) as usize;
    at += 2;
    let length = (token & 15) + SHORTEST_MATCH;
    if (length == EXTENDED + SHORTEST_MATCH) {
      let more: usize;
      do length += more = load<u8>(at++);
      while (more == 255 && at < end);
    }
    if (distance - 1 >= out - history || length > outEnd - out) return 0;
    inline.always(copyMatch(out, distance, length));
    out += length;
  }
  return 0;
}
