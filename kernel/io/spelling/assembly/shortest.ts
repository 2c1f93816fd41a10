// The fewest digits that read back as a float, by Giulietti's Schubfach method: scale the interval that rounds to the
// float by a power of ten, so that it holds one to ten integers, and at most one multiple of ten.
import { highProduct } from "../../fields/assembly/digits";

/** The address of 128 leading bits for ten to the 0, low word first. Those of the other powers lie on both sides. */
let powers: usize = 0;

export function setPowers(at: usize, reach: i32): void {
  powers = at + (reach << 4);
}

/** The power of ten that goes with the digits which `shortestDigits` gave. */
export let exponent: i32 = 0;

/** The top 64 bits of the product, made odd if anything lies below them, so that comparisons stay exact. */
function scaled(power: usize, factor: u64): u64 {
  const high = load<u64>(power, 8);
  // The table rounds down, and the method needs a power that is not too small.
  const carried = inline.always(highProduct(load<u64>(power) + 1, factor));
  const middle = high * factor + carried;
  return (inline.always(highProduct(high, factor)) + <u64>(middle < carried)) | (<u64>(middle > 1));
}

/**
 * For the float `whole` times two to the `binary`. The digits may end in zeros.
 * @param isLopsided Whether the float below is nearer than the one above.
 */
export function shortestDigits(whole: u64, binary: i32, isLopsided: bool): u64 {
  // The constants are the logarithms of 2, of 4/3 and of 10, in fixed point.
  const decimal = (binary * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
  const shift = <u64>(binary + ((-decimal * 1741647) >> 19) + 1);
  const power = powers - (decimal << 4);

  // All three are in quarters. An odd float does not own the ends of its interval.
  const lower = inline.always(scaled(power, (4 * whole - 2 + <u64>isLopsided) << shift)) + (whole & 1);
  const value = inline.always(scaled(power, (4 * whole) << shift));
  const upper = inline.always(scaled(power, (4 * whole + 2) << shift)) - (whole & 1);

  const units = value >> 2;
  const tens = units / 10;
  const holdsNextTen = 40 * tens + 40 <= upper;
  if (tens > 0 && lower <= 40 * tens != holdsNextTen) {
    exponent = decimal + 1;
    return tens + <u64>holdsNextTen;
  }
  exponent = decimal;
  const holdsNext = 4 * units + 4 <= upper;
  if (lower <= 4 * units != holdsNext) return units + <u64>holdsNext;
  return units + <u64>(value + (units & 1) > 4 * units + 2);
}
