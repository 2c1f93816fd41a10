// Rounds a numeral correctly, by one exact division or by a 64-bit product.
import { highProduct } from "./digits";
import { digits, exponent, isCut } from "./numerals";

/** The powers of ten that a float holds exactly. */
const EXACT_POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
export const LARGEST_EXACT: u64 = 1 << 53;

/** The leading 128 bits, low word first, of each power of ten from `-powerReach` to `powerReach`. */
export let powers: usize = 0;
export let powerReach: i32 = 0;

export function setPowers(at: usize, reach: i32): void {
  powers = at;
  powerReach = reach;
}

/** The size of the numeral that was just read, or NaN if it is too close to call. */
export function nearestFloat(): f64 {
  if (digits == 0) return 0;
  if (digits <= LARGEST_EXACT && abs(exponent) <= 22) {
    const power = load<f64>(abs(exponent) << 3, EXACT_POWERS);
    return exponent < 0 ? <f64>(<i64>digits) / power : <f64>(<i64>digits) * power;
  }
  if (abs(exponent) > powerReach) return NaN;

  const shift = clz(digits);
  const product = highProduct(digits << shift, load<u64>(powers + ((exponent + powerReach) << 4), 8));
  // Each factor and the product were cut short, so the truth lies less than `doubt` above the product.
  const doubt: u64 = isCut ? 2 + (1 << shift) : 2;
  const spare = 10 + (product >> 63);
  const rest = product & ((1 << spare) - 1);
  const half: u64 = 1 << (spare - 1);
  if (rest <= half && rest + doubt > half) return NaN;

  // 217706 / 65536 is the binary logarithm of ten.
  const biased = <i64>((exponent * 217706) >> 16) + <i64>spare - <i64>shift + 1076;
  if (biased < 1 || biased > 2045) return NaN;
  return reinterpret<f64>(((<u64>(biased - 1)) << 52) + (product >> spare) + <u64>(rest > half));
}
