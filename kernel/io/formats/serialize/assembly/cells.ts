// Cells are pieces of text end to end, with a list of addresses: where the first starts, then where each ends.
import { copy } from "../../../../compute/text/assembly/ascii";

export let rowCount: i32 = 0;
/** Where the first cell goes. */
export let firstCell: usize = 0;
let ends: usize = 0;
let validity: usize = 0;
let firstBit: i32 = 0;
let missing: usize = 0;
let missingLength: usize = 0;

/**
 * Says where the next function puts its cells.
 * @param validityAt 0 if no row is missing.
 * @param missingAt What stands for a missing row.
 */
export function aim(
  rows: i32,
  endsAt: usize,
  textAt: usize,
  validityAt: usize,
  bit: i32,
  missingAt: usize,
  length: usize,
): void {
  rowCount = rows;
  ends = endsAt;
  firstCell = textAt;
  validity = validityAt;
  firstBit = bit;
  missing = missingAt;
  missingLength = length;
  store<u32>(ends, textAt);
}

export function bitAt(bits: usize, row: i32): bool {
  const at = row + firstBit;
  return (((<u32>load<u8>(bits + (at >> 3))) >> (at & 7)) & 1) != 0;
}

export function isPresent(row: i32): bool {
  return validity == 0 || inline.always(bitAt(validity, row));
}

export function endCell(row: i32, end: usize): void {
  store<u32>(ends + (row << 2), end, 4);
}

// Every `put` function returns the end of what it wrote, and may spoil up to 32 bytes after that.

export function putMissing(target: usize): usize {
  return inline.always(copy(target, missing, missingLength));
}
