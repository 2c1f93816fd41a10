// Turns int32 or int64 keys into uint32 positions, for indexes and filters. Each kernel writes a multiple of 16 of them.

function twoKeys(keys: usize, isWide: bool, row: i32): v128 {
  return isWide ? v128.load(keys + (row << 3)) : v128.load32x2_s(keys + (row << 2));
}

function lowWords(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

function highWords(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

/** Writes each key's distance from `least`, or `span` if it is out of range. */
export function offsetsOfKeys(keys: usize, isWide: bool, count: i32, least: i64, span: u32, out: usize): void {
  const first = i64x2.splat(least);
  const outside = i32x4.splat(span);
  let row = 0;
  do {
    const a = i64x2.sub(inline.always(twoKeys(keys, isWide, row)), first);
    const b = i64x2.sub(inline.always(twoKeys(keys, isWide, row + 2)), first);
    const isFar = i32x4.ne(highWords(a, b), i32x4.splat(0));
    v128.store(out + (row << 2), i32x4.min_u(v128.or(lowWords(a, b), isFar), outside));
  } while ((row += 4) < ((count + 15) & ~15));
}

function stirred(words: v128, factor: v128): v128 {
  return i32x4.mul(v128.xor(words, i32x4.shr_u(words, 16)), factor);
}

/** Writes the highest `bits` of each key's hash. */
export function hashesOfKeys(keys: usize, isWide: bool, count: i32, bits: i32, out: usize): void {
  const first = i32x4.splat(0x9e3779b1);
  const second = i32x4.splat(0x85ebca6b);
  let row = 0;
  do {
    const a = inline.always(twoKeys(keys, isWide, row));
    const b = inline.always(twoKeys(keys, isWide, row + 2));
    const folded = i32x4.add(lowWords(a, b), inline.always(stirred(highWords(a, b), second)));
    const hashes = inline.always(stirred(inline.always(stirred(folded, first)), second));
    v128.store(out + (row << 2), i32x4.shr_u(hashes, 32 - bits));
  } while ((row += 4) < ((count + 15) & ~15));
}
