// Sets of keys, as bitmaps of their offsets and as Bloom filters of their hashes. Either keeps a key's bits in one 32-bit
// word, whose number is the key's position shifted right. In a Bloom filter that is a bit in each of the four bytes.
import { at, isMissing } from "../../runtime/assembly/layout";

function wordOf(words: usize, shift: u32, position: usize): usize {
  return words + ((load<u32>(position) >> shift) << 2);
}

/** The bits of four keys. A byte whose number is not below 8 gets none. */
function masksOf(positions: v128, isExact: bool): v128 {
  const numbers = isExact
    ? i8x16.sub(i32x4.mul(v128.and(positions, i32x4.splat(31)), i32x4.splat(0x01010101)), i32x4.splat(0x18100800))
    : v128.and(i32x4.shr_u(i32x4.mul(positions, i32x4.splat(0x2c1b3c6d)), 5), i8x16.splat(7));
  return i8x16.swizzle(i64x2(0x8040201008040201, 0), numbers);
}

export function addToFilter(
  words: usize,
  isExact: bool,
  shift: u32,
  positions: usize,
  count: i32,
  validity: usize,
): void {
  for (let row = 0; row < count; row++) {
    if (isMissing(validity, row)) continue;
    const word = wordOf(words, shift, positions + (row << 2));
    const masks = inline.always(masksOf(i32x4.splat(at<u32>(positions, row)), isExact));
    store<i32>(word, load<i32>(word) | i32x4.extract_lane(masks, 0));
  }
}

/** A lane of ones for each of four keys that is in the set. */
function testFour(words: usize, isExact: bool, shift: u32, positions: usize): v128 {
  let found = v128.load32_zero(wordOf(words, shift, positions));
  found = v128.load32_lane(wordOf(words, shift, positions + 4), found, 1);
  found = v128.load32_lane(wordOf(words, shift, positions + 8), found, 2);
  found = v128.load32_lane(wordOf(words, shift, positions + 12), found, 3);
  const masks = inline.always(masksOf(v128.load(positions), isExact));
  return i32x4.eq(v128.and(found, masks), masks);
}

function testEight(words: usize, isExact: bool, shift: u32, positions: usize): v128 {
  const first = inline.always(testFour(words, isExact, shift, positions));
  return i16x8.narrow_i32x4_s(first, inline.always(testFour(words, isExact, shift, positions + 16)));
}

function testAll(words: usize, isExact: bool, shift: u32, positions: usize, count: i32, out: usize): void {
  do {
    const first = inline.always(testEight(words, isExact, shift, positions));
    const second = inline.always(testEight(words, isExact, shift, positions + 32));
    store<u16>(out, i8x16.bitmask(i8x16.narrow_i16x8_s(first, second)));
    positions += 64;
    out += 2;
  } while ((count -= 16) > 0);
}

/** Writes a bit for each key, and for as many more as make a multiple of 16. There is at least one. */
export function testFilter(words: usize, isExact: bool, shift: u32, positions: usize, count: i32, out: usize): void {
  if (isExact) inline.always(testAll(words, true, 5, positions, count, out));
  else inline.always(testAll(words, false, shift, positions, count, out));
}
