// Hashes keys a column at a time. A hash depends only on the values, so equal keys meet whatever their encoding.
import { int32At, isMissing } from "../../runtime/assembly/layout";

const MISSING: u64 = 0x5851f42d4c957f2d;

/** Unlike `spread`, so that the keys of one shuffle partition still spread over a table. */
function mix(word: u64): u64 {
  const product = (word ^ (word >> 31)) * 0xbf58476d1ce4e5b9;
  return (product ^ (product >> 29)) * 0x94d049bb133111eb;
}

/** The hash of tables and filters. Its high bits are the best. */
export function spread(word: u64): u64 {
  const product = word * 0x9e3779b97f4a7c15;
  return (product ^ (product >> 32)) * 0xd6e8feb86659fd93;
}

/** A word that stands for a text. It has yet to be mixed. */
export function digest(text: usize, length: i32): u64 {
  let word = <u64>length;
  if (length > 32) {
    // The halves of each salted vector are multiplied, and the products summed, so no turn waits for a multiplication.
    let salt = i64x2(0xbe4ba423396cfeb8, 0x1cad21f72c81017c);
    let sums = i64x2.splat(0);
    const last = text + length - 16;
    do {
      const bytes = v128.load(min(text, last));
      const salted = v128.xor(bytes, salt);
      const products = i64x2.extmul_low_i32x4_u(salted, i64x2.shuffle(salted, salted, 1, 0));
      sums = i64x2.add(i64x2.add(sums, products), bytes);
      salt = i64x2.add(salt, i64x2(0x9e3779b97f4a7c15, 0xd6e8feb86659fd93));
    } while ((text += 16) < last + 16);
    return mix(word + i64x2.extract_lane(sums, 0)) + i64x2.extract_lane(sums, 1);
  }
  for (; length >= 8; length -= 8, text += 8) {
    word = (word ^ load<u64>(text)) * 0x9e3779b97f4a7c15;
    word ^= word >> 29;
  }
  return rotl(word, 56) ^ (load<u64>(text) & ~(u64.MAX_VALUE << u64(8 * length)));
}

export function digestTexts(offsets: usize, bytes: usize, count: i32, words: usize): void {
  for (let row = 0; row < count; row++) {
    const start = int32At(offsets, row);
    store<u64>(words + (row << 3), inline.always(digest(bytes + start, int32At(offsets, row + 1) - start)));
  }
}

export function mixWords(words: usize, validity: usize, isFloat: bool, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    let word = load<u64>(words + (row << 3));
    // Adding zero makes one key of 0 and -0.
    if (isFloat) word = reinterpret<u64>(reinterpret<f64>(word) + 0.0);
    word = select(MISSING, word, isMissing(validity, row));
    store<u64>(hashes + (row << 3), mix(load<u64>(hashes + (row << 3)) + word));
  }
}

/** Writes an int32 below `size` for each hash. */
export function scaleHashes(hashes: usize, count: i32, size: i32, partitions: usize): void {
  for (let row = 0; row < count; row++) {
    store<i32>(partitions + (row << 2), <i32>(((load<u64>(hashes + (row << 3)) >> 32) * <u64>size) >> 32));
  }
}
