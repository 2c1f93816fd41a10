// The fewest digits that read back as a float, by Giulietti's Schubfach method: scale the interval that rounds to the
// float by a power of ten, so that it holds one to ten integers, and at most one multiple of ten.
import { highProduct } from "../../../../compute/text/assembly/digits";
import { powerReach, powers } from "../../../../compute/text/assembly/nearest-float";

/** The power of ten that goes with the digits which `shortestDigits` gave. */
export let exponent: i32 = 0;

/** The top word of a product, made odd if anything lies below it, so that comparisons stay exact. */
function roundedToOdd(top: u64, middle: u64): u64 {
  return top | (<u64>(middle > 1));
}

/**
 * For the float `whole` times two to the `binary`. The digits may end in zeros.
 * @param isLopsided Whether the float below is nearer than the one above.
 */
export function shortestDigits(whole: u64, binary: i32, isLopsided: bool): u64 {
  // The constants are the logarithms of 2, of 4/3 and of 10, in fixed point.
  const decimal = (binary * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
  const shift = <u64>(binary + ((-decimal * 1741647) >> 19) + 1);
  const power = powers + (powerReach << 4) - (decimal << 4);

  // The table rounds down, and the method needs a power that is not too small.
  const low = load<u64>(power) + 1;
  const high = load<u64>(power, 8);

  // The value, in quarters, is a product of three words.
  const factor = whole << (shift + 2);
  const bottom = low * factor;
  const carried = inline.always(highProduct(low, factor));
  const middle = high * factor + carried;
  const top = inline.always(highProduct(high, factor)) + <u64>(middle < carried);
  const value = roundedToOdd(top, middle);

  // The ends lie two quarters away, or one, which is the power shifted. An odd float does not own them.
  const up = shift + 1;
  const above = ((high << up) | (low >> (64 - up))) + <u64>(bottom + (low << up) < bottom);
  const upper = roundedToOdd(top + (high >> (64 - up)) + <u64>(middle + above < middle), middle + above) - (whole & 1);
  const down = up - <u64>isLopsided;
  const below = ((high << down) | (low >> (64 - down))) + <u64>(bottom < low << down);
  const lower = roundedToOdd(top - (high >> (64 - down)) - <u64>(middle < below), middle - below) + (whole & 1);

  // Which candidate wins is as good as random, so all are worked out without a branch.
  const units = value >> 2;
  const tens = 10 * (inline.always(highProduct(units, 0xcccccccccccccccd)) >> 3);
  const holdsNextTen = <u64>(4 * tens + 40 <= upper);
  const holdsOneTen = ((<u64>(lower <= 4 * tens)) ^ holdsNextTen) & (<u64>(tens > 0));
  const holdsNext = <u64>(4 * units + 4 <= upper);
  const isNextNearer = <u64>(value + (units & 1) > 4 * units + 2);
  const step = select<u64>(holdsNext, isNextNearer, <u64>(lower <= 4 * units) != holdsNext);
  exponent = decimal;
  return select<u64>(tens + 10 * holdsNextTen, units + step, holdsOneTen != 0);
}
