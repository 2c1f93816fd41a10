// LZ4 blocks. Copies move 16 bytes at a time, and so run on into the slack that ends every allocation.

const SHORTEST_MATCH: usize = 4;
const FARTHEST_MATCH: usize = 65535;
/** A token's half of this value is followed by more bytes of length. */
const EXTENDED: usize = 15;
/** The format has a block end in literals, and its last match begin no nearer to the end than this. */
const LAST_LITERALS: usize = 5;
const LAST_MATCH: usize = 12;

function copyWide(out: usize, from: usize, length: usize): void {
  const end = out + length;
  do {
    v128.store(out, v128.load(from));
    out += 16;
    from += 16;
  } while (out < end);
}

function copyMatch(out: usize, distance: usize, length: usize): void {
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

const HASH_BITS = 12;
/** For each hash of five bytes, where they were last seen. */
const SEEN = memory.data(4 << HASH_BITS);
/** The search steps a byte further for every 2 to this power of misses, so what will not compress is passed quickly. */
const PATIENCE: usize = 5;

function slotOf(at: usize): usize {
  return SEEN + 4 * ((((load<u64>(at) << 24) * 889523592379) >> (64 - HASH_BITS)) as usize);
}

function putExtension(out: usize, length: usize): usize {
  if (length < EXTENDED) return out;
  for (length -= EXTENDED; length >= 255; length -= 255) store<u8>(out++, 255);
  store<u8>(out, length);
  return out + 1;
}

function putLiterals(out: usize, from: usize, count: usize, matchLength: usize): usize {
  store<u8>(out, (min(count, EXTENDED) << 4) | min(matchLength, EXTENDED));
  out = putExtension(out + 1, count);
  copyWide(out, from, count);
  return out + count;
}

function matchEnd(at: usize, distance: usize, limit: usize): usize {
  for (; at < limit; at += 8) {
    const difference = load<u64>(at) ^ load<u64>(at - distance);
    if (difference != 0) return min(limit, at + ((ctz(difference) >> 3) as usize));
  }
  return limit;
}

/** Gives where the output ends. It needs room for the input, one part in 255 more, and 16 bytes. */
export function encodeLz4(start: usize, end: usize, out: usize): usize {
  memory.fill(SEEN, 0, 4 << HASH_BITS);
  let pending = start;
  let misses: usize = 0;
  for (let at = start + 1; at + LAST_MATCH < end;) {
    const slot = inline.always(slotOf(at));
    const distance = at - start - load<u32>(slot);
    store<u32>(slot, at - start);
    if (distance > FARTHEST_MATCH || load<u32>(at) != load<u32>(at - distance)) {
      at += 1 + (misses++ >> PATIENCE);
      continue;
    }
    const next = inline.always(matchEnd(at + SHORTEST_MATCH, distance, end - LAST_LITERALS));
    while (at > pending && at - distance > start && load<u8>(at - 1) == load<u8>(at - 1 - distance)) at--;
    const length = next - at - SHORTEST_MATCH;
    out = inline.always(putLiterals(out, pending, at - pending, length));
    store<u16>(out, distance);
    out = inline.always(putExtension(out + 2, length));
    pending = at = next;
    misses = 0;
  }
  return putLiterals(out, pending, end - pending, 0);
}
