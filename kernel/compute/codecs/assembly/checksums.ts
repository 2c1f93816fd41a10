// The checksums of Zarr chunks and LZ4 frames.

const CASTAGNOLI: u32 = 0x82f63b78;

/** For each of eight places, what each byte there adds to the CRC. This is "slicing by 8". */
const CRC_TABLES = memory.data(8 * 256 * 4, 16);

function crcOf(place: u32, byte: u32): u32 {
  return load<u32>(CRC_TABLES + (place << 10) + ((byte & 255) << 2));
}

function fillCrcTables(): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let crc = byte;
    for (let place: u32 = 0; place < 8; place++) {
      for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? CASTAGNOLI : 0);
      store<u32>(CRC_TABLES + (place << 10) + (byte << 2), crc);
    }
  }
}

/** @param place That of the word's last byte. */
function crcOfWord(place: u32, word: u32): u32 {
  return crcOf(place + 3, word) ^ crcOf(place + 2, word >> 8) ^ crcOf(place + 1, word >> 16) ^ crcOf(place, word >> 24);
}

export function crc32c(at: usize, size: usize): u32 {
  if (crcOf(0, 1) == 0) fillCrcTables();
  const end = at + size;
  let crc: u32 = 0xffffffff;
  for (; end - at >= 8; at += 8) {
    crc = inline.always(crcOfWord(4, load<u32>(at) ^ crc)) ^ inline.always(crcOfWord(0, load<u32>(at, 4)));
  }
  for (; at < end; at++) crc = (crc >> 8) ^ crcOf(0, crc ^ load<u8>(at));
  return ~crc;
}

const PRIME_1: u32 = 0x9e3779b1;
const PRIME_2: u32 = 0x85ebca77;
const PRIME_3: u32 = 0xc2b2ae3d;
const PRIME_4: u32 = 0x27d4eb2f;
const PRIME_5: u32 = 0x165667b1;

function xxRound(lane: u32, word: u32): u32 {
  return rotl(lane + word * PRIME_2, 13) * PRIME_1;
}

/** With a seed of 0. */
export function xxHash32(at: usize, size: usize): u32 {
  const end = at + size;
  let a = PRIME_1 + PRIME_2;
  let b = PRIME_2;
  let c: u32 = 0;
  let d = 0 - PRIME_1;
  for (; end - at >= 16; at += 16) {
    a = inline.always(xxRound(a, load<u32>(at)));
    b = inline.always(xxRound(b, load<u32>(at, 4)));
    c = inline.always(xxRound(c, load<u32>(at, 8)));
    d = inline.always(xxRound(d, load<u32>(at, 12)));
  }
  let hash = <u32>size + (size < 16 ? PRIME_5 : rotl(a, 1) + rotl(b, 7) + rotl(c, 12) + rotl(d, 18));
  for (; end - at >= 4; at += 4) hash = rotl(hash + load<u32>(at) * PRIME_3, 17) * PRIME_4;
  for (; at < end; at++) hash = rotl(hash + <u32>load<u8>(at) * PRIME_5, 11) * PRIME_1;
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
