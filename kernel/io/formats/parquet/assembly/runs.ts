// Decodes Parquet's hybrid of run-length encoding and bit packing, in which levels and dictionary codes are stored.
import { int32At } from "../../../../compute/runtime/assembly/layout";

/** The codes of eight values lie in as many bytes as each has bits. Up to this width, one lies within four bytes. */
const WIDEST_IN_LANE: u32 = 25;

/** Gives the varint at an address in the low half, and its size in the high half. One that is too long gives 0. */
function headerAt(at: usize): u64 {
  let value = <u64>load<u8>(at);
  if (value < 128) return value | ((<u64>1) << 32);
  value &= 127;
  for (let size: u64 = 1; size < 5; size++) {
    const byte = <u64>load<u8>(at + <usize>size);
    value |= (byte & 127) << (7 * size);
    if (byte < 128) return value >> 32 ? 0 : value | ((size + 1) << 32);
  }
  return 0;
}

/** Writes `count` values of one bit as a bitmap. Returns how many are set, or -1 if the runs are damaged. */
export function decodeBitRuns(at: usize, end: usize, count: u32, out: usize): i32 {
  let set = 0;
  let pending: u64 = 0;
  let filled: u32 = 0;
  while (count > 0) {
    const header = at < end ? inline.always(headerAt(at)) : 0;
    at += <usize>(header >> 32);
    const isPacked = (header & 1) != 0;
    const units = (<u32>header) >> 1;
    let length = <u32>min<u64>((<u64>units) << (isPacked ? 3 : 0), count);
    const size = isPacked ? (length + 7) >> 3 : 1;
    if (header == 0 || at > end || size > end - at || (!isPacked && load<u8>(at) > 1)) return -1;
    const repeated = 0 - <u64>load<u8>(at);
    count -= length;
    for (let from = at; length > 0; from += 7) {
      const taken = min<u32>(length, 56);
      const word = (isPacked ? load<u64>(from) : repeated) & (((<u64>1) << taken) - 1);
      set += <i32>popcnt(word);
      pending |= word << filled;
      store<u64>(out, pending);
      filled += taken;
      out += filled >> 3;
      pending >>= filled & ~7;
      filled &= 7;
      length -= taken;
    }
    at += size;
  }
  return set;
}

function packedAt(run: usize, index: u32, width: u32, mask: u32): u32 {
  const bit = <u64>index * width;
  return (<u32>(load<u64>(run + <usize>(bit >> 3)) >> (bit & 7))) & mask;
}

/** For four codes that start at these bits: the bytes that each lies in. */
function bytesOfLanes(bits: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(bits, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** WebAssembly cannot shift each lane by its own amount, so a product moves every code to bit 7. */
function factorsOfLanes(bits: v128): v128 {
  const shifts = v128.or(v128.and(bits, i32x4.splat(7)), i32x4.splat(0x10101000));
  return i8x16.swizzle(i64x2(0x0102040810204080, 0), shifts);
}

/**
 * Writes `count` int32 codes: those from number `first`, or if there are `rows`, those at `first` plus each of them.
 * Returns whether the runs hold them all, and each is less than `entries`.
 * @param cursor Two int32: the address of a run that starts no later than the first code, and the number of its own first.
 * It is moved to the last such run, so the same codes can be read again.
 */
export function decodeCodes(
  cursor: usize,
  end: usize,
  width: u32,
  entries: u32,
  first: i32,
  rows: usize,
  count: i32,
  out: usize,
): bool {
  const mask = <u32>(((<u64>1) << width) - 1);
  const repeatedMask = <u32>(((<u64>1) << ((width + 7) & ~7)) - 1);
  const lowBits = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const highBits = i32x4.add(lowBits, i32x4.splat((4 * width) & 7));
  const lowBytes = bytesOfLanes(lowBits);
  const highBytes = bytesOfLanes(highBits);
  const lowFactors = factorsOfLanes(lowBits);
  const highFactors = factorsOfLanes(highBits);
  const masks = i32x4.splat(mask);
  let greatestLanes = i32x4.splat(0);
  let greatest: u32 = 0;

  const least = <u32>(first + (rows ? load<i32>(rows) : 0));
  const limit = <u32>(first + (rows ? int32At(rows, count - 1) + 1 : count));
  const rowsEnd = rows + 4 * count;
  let at = <usize>load<u32>(cursor);
  for (let start = load<u32>(cursor, 4); start < limit;) {
    if (start <= least) store<u64>(cursor, ((<u64>start) << 32) | at);
    const header = at < end ? inline.always(headerAt(at)) : 0;
    at += <usize>(header >> 32);
    const isPacked = (header & 1) != 0;
    const units = (<u32>header) >> 1;
    // The last run may be cut short after the values that count.
    const length = <u32>min<u64>((<u64>units) << (isPacked ? 3 : 0), limit - start);
    const size = isPacked ? <usize>((<u64>length * width + 7) >> 3) : (width + 7) >> 3;
    if (header == 0 || at > end || size > end - at) return false;

    if (rows) {
      const shift = first - <i32>start;
      const repeated = load<u32>(at) & repeatedMask;
      for (; rows < rowsEnd; rows += 4, out += 4) {
        const index = <u32>(load<i32>(rows) + shift);
        if (index >= length) break;
        const code = isPacked ? inline.always(packedAt(at, index, width, mask)) : repeated;
        greatest = max(greatest, code);
        store<u32>(out, code);
      }
    } else if (start + length > least) {
      let index = max(start, least) - start;
      if (isPacked) {
        const firstWhole = width > WIDEST_IN_LANE ? length : min((index + 7) & ~7, length);
        for (; index < firstWhole; index++, out += 4) {
          store<u32>(out, inline.always(packedAt(at, index, width, mask)));
          greatest = max(greatest, load<u32>(out));
        }
        for (let from = at + (index >> 3) * width; index + 8 <= length; index += 8, from += width, out += 32) {
          const low = i32x4.mul(i8x16.swizzle(v128.load(from), lowBytes), lowFactors);
          const high = i32x4.mul(i8x16.swizzle(v128.load(from + (width >> 1)), highBytes), highFactors);
          const lowCodes = v128.and(i32x4.shr_u(low, 7), masks);
          const highCodes = v128.and(i32x4.shr_u(high, 7), masks);
          greatestLanes = i32x4.max_u(greatestLanes, i32x4.max_u(lowCodes, highCodes));
          v128.store(out, lowCodes);
          v128.store(out, highCodes, 16);
        }
        for (; index < length; index++, out += 4) {
          store<u32>(out, inline.always(packedAt(at, index, width, mask)));
          greatest = max(greatest, load<u32>(out));
        }
      } else {
        const code = load<u32>(at) & repeatedMask;
        const codes = i32x4.splat(code);
        greatest = max(greatest, code);
        let to = out;
        out += 4 * (length - index);
        do {
          v128.store(to, codes);
          v128.store(to, codes, 16);
          v128.store(to, codes, 32);
          v128.store(to, codes, 48);
        } while ((to += 64) < out);
      }
    }
    at += size;
    start += length;
  }
  return greatest < entries && i32x4.all_true(i32x4.lt_u(greatestLanes, i32x4.splat(entries)));
}
