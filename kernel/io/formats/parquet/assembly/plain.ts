// Converts PLAIN values of a fixed size to the items of a column. Each may write 16 bytes too many.
import { copyWide } from "../../../../compute/codecs/assembly/lz4";
import { int32At } from "../../../../compute/runtime/assembly/layout";

/** `gather` for items of any size. */
export function gatherSized(size: usize, count: i32, out: usize, values: usize, rows: usize): void {
  for (let at = 0; at < count; at++, out += size) inline.always(copyWide(out, values + size * int32At(rows, at), size));
}

/** Narrows int32 values to 1 or 2 bytes, or widens them to 8. */
export function resizeInt32s(values: usize, count: usize, out: usize, outSize: usize): void {
  const kept = outSize == 1 ? i32x4(0x0c080400, 0, 0, 0) : i32x4(0x05040100, 0x0d0c0908, 0, 0);
  const end = values + 4 * count;
  if (outSize == 8) for (; values < end; values += 8, out += 16) v128.store(out, v128.load32x2_s(values));
  else for (; values < end; values += 16, out += 4 * outSize) v128.store(out, i8x16.swizzle(v128.load(values), kept));
}

/** For two big-endian integers of `size` bytes: where the bytes lie that put each at the top of an int64. */
function reversal(size: usize): v128 {
  const places = i64x2.splat(0x0001020304050607);
  const inSecond = i64x2.replace_lane(i64x2.splat(0), 1, 0x0101010101010101 * <i64>size);
  return i8x16.add(places, inSecond);
}

/** The big-endian integer of 1 to 8 bytes at an address. */
function bigEndianAt(at: usize, size: usize): i64 {
  return bswap<i64>(load<i64>(at)) >> (64 - 8 * size);
}

/** Converts big-endian decimals of any size to 8 or 16 bytes. Returns whether they all fit. */
export function reverseDecimals(values: usize, size: usize, count: usize, out: usize, outSize: usize): bool {
  const end = values + size * count;
  if (size <= 8 && outSize == 8) {
    const places = reversal(size);
    for (const shift = 64 - 8 * size; values < end; values += 2 * size, out += 16) {
      v128.store(out, i64x2.shr_s(i8x16.swizzle(v128.load(values), places), shift));
    }
    return true;
  }
  const lowSize = min<usize>(size, 8);
  const highSize = min<usize>(size - lowSize, 8);
  const surplus = size - lowSize - highSize;
  for (; values < end; values += size, out += outSize) {
    const low = inline.always(bigEndianAt(values + size - lowSize, lowSize));
    const high = highSize ? inline.always(bigEndianAt(values + surplus, highSize)) : low >> 63;
    if (outSize == 8 && high != low >> 63) return false;
    for (let byte: usize = 0; byte < surplus; byte++) if (<i64>load<i8>(values + byte) != high >> 63) return false;
    store<i64>(out, low);
    store<i64>(out, high, 8);
  }
  return true;
}
