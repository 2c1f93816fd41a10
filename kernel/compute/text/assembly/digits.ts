// Eight digits at a time, one in each byte of a word, with the first lowest.

/** Turns the characters of digits into their values, by exclusive or. */
export const ZEROS: u64 = 0x3030303030303030;

/** Is 0 if no byte is above 9. Otherwise its lowest set bit lies in the first such byte. */
export function nonDigits(bytes: u64): u64 {
  return ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
}

export function joinDigits(bytes: u64): u64 {
  const pairs = ((bytes * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

const POWERS_OF_TEN = memory.data<u64>([
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000,
]);

/** Up to the 17th. */
export function powerOfTen(exponent: i32): u64 {
  return load<u64>(exponent << 3, POWERS_OF_TEN);
}

/** The upper half of the 128-bit product. */
export function highProduct(a: u64, b: u64): u64 {
  const middle = (a >> 32) * (b & 0xffffffff) + (((a & 0xffffffff) * (b & 0xffffffff)) >> 32);
  const other = (a & 0xffffffff) * (b >> 32) + (middle & 0xffffffff);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}
