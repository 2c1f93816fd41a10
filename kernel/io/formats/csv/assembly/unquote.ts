// Undoes the doubling of quotes, without a branch for each.
import { QUOTE } from "../../../../compute/text/assembly/ascii";
import { parities } from "./separators";

/** For each set of eight lanes to drop, the numbers of the others. */
const KEPT_LANES = memory.data(8 * 256, 8);
for (let dropped = 0; dropped < 256; dropped++) {
  let entry = KEPT_LANES + 8 * dropped;
  for (let lane = 0; lane < 8; lane++) if (((dropped >> lane) & 1) == 0) store<u8>(entry++, lane);
}

/** A comparand that comes from memory stays in a register. */
const COMPARAND = memory.data<u8>([<u8>QUOTE]);

function copyEight(target: usize, start: usize, dropped: u32): usize {
  v128.store64_lane(target, i8x16.swizzle(v128.load64_zero(start), v128.load64_zero(dropped << 3, KEPT_LANES)), 0);
  return target + 8 - popcnt(dropped);
}

/** Copies the inside of a quoted field, and returns the end of the copy. It may spoil 16 bytes after that. */
export function copyUndoubled(target: usize, start: usize, end: usize): usize {
  const quote = v128.load8_splat(COMPARAND);
  let wasOdd: u32 = 0;
  do {
    const inField = <u32>((1 << (<i32>min<usize>(end - start, 16))) - 1);
    const quotes = i8x16.bitmask(i8x16.eq(v128.load(start), quote)) & inField;
    const odd = inline.always(parities<u32>(quotes)) ^ wasOdd;
    const dropped = (quotes & odd) | ~inField;
    target = inline.always(copyEight(target, start, dropped & 255));
    target = inline.always(copyEight(target, start + 8, (dropped >> 8) & 255));
    wasOdd = -((odd >> 15) & 1);
    start += 16;
  } while (start < end);
  return target;
}
