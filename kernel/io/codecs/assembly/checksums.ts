// The checksums of Zarr chunks and LZ4 frames. zarrita skips the first, and none of our libraries has either.

const CRC_TABLES = memory.data(4 * 4 * 256);
const CASTAGNOLI: u32 = 0x82f63b78;

/** The effect of a byte that has `table` others after it. */
function crcOf(table: u32, byte: u32): u32 {
  return load<u32>(CRC_TABLES + 1024 * table + 4 * (byte & 255));
}

function fillCrcTables(): void {
  for (let entry: u32 = 0; entry < 4 * 256; entry++) {
    let crc = entry < 256 ? entry : load<u32>(CRC_TABLES + 4 * (entry - 256));
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? CASTAGNOLI : 0);
    store<u32>(CRC_TABLES + 4 * entry, crc);
  }
}

export function crc32c(at: usize, end: usize): u32 {
  if (crcOf(0, 1) == 0) fillCrcTables();
  let crc: u32 = 0xffffffff;
  for (; at + 4 <= end; at += 4) {
    crc ^= load<u32>(at);
    crc = crcOf(3, crc) ^ crcOf(2, crc >> 8) ^ crcOf(1, crc >> 16) ^ crcOf(0, crc >> 24);
  }
  for (; at < end; at++) crc = (crc >> 8) ^ crcOf(0, crc ^ load<u8>(at));
  return ~crc;
}

const PRIME_1: u32 = 2654435761;
const PRIME_2: u32 = 2246822519;
const PRIME_3: u32 = 3266489917;
const PRIME_4: u32 = 668265263;
const PRIME_5: u32 = 374761393;

function mixed(lane: u32, word: u32): u32 {
  return rotl<u32>(lane + word * PRIME_2, 13) * PRIME_1;
}

/** xxHash32 with a seed of 0, as LZ4 frames have it. */
export function xxhash32(at: usize, end: usize): u32 {
  const length = (end - at) as u32;
  let hash = PRIME_5;
  if (length >= 16) {
    let a = PRIME_1 + PRIME_2;
    let b = PRIME_2;
    let c: u32 = 0;
    let d = 0 - PRIME_1;
    for (; at + 16 <= end; at += 16) {
      a = mixed(a, load<u32>(at));
      b = mixed(b, load<u32>(at, 4));
      c = mixed(c, load<u32>(at, 8));
      d = mixed(d, load<u32>(at, 12));
    }
    hash = rotl<u32>(a, 1) + rotl<u32>(b, 7) + rotl<u32>(c, 12) + rotl<u32>(d, 18);
  }
  hash += length;
  for (; at + 4 <= end; at += 4) hash = rotl<u32>(hash + load<u32>(at) * PRIME_3, 17) * PRIME_4;
  for (; at < end; at++) hash = rotl<u32>(hash + (load<u8>(at) as u32) * PRIME_5, 11) * PRIME_1;
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
