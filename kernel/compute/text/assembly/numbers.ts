import { offsetAt } from "./bytes";

/** Reads numbers of up to 15 digits, which one division gets exactly right. Says whether every present row was one. */
export function readNumbers(
  offsets: usize,
  bytes: usize,
  rows: i32,
  values: usize,
  present: usize,
  allowsPoint: bool,
): bool {
  for (let row = 0; row < rows; row++) {
    if (present != 0 && ((load<u8>(present + (row >> 3)) >> ((<u8>row) & 7)) & 1) == 0) continue;
    let at = bytes + offsetAt(offsets, row);
    const end = bytes + offsetAt(offsets, row + 1);
    const isNegative = load<u8>(at) == 45;
    let digits = 0;
    let value: f64 = 0;
    let scale: f64 = 0;
    for (at += <usize>isNegative; at < end; at++) {
      const digit = <u32>load<u8>(at) - 48;
      if (digit < 10) {
        value = 10 * value + <f64>digit;
        scale *= 10;
        digits++;
      } else if (load<u8>(at) == 46 && allowsPoint && scale == 0) scale = 1;
      else return false;
    }
    if (digits == 0 || digits > 15) return false;
    store<f64>(values + 8 * row, (isNegative ? -value : value) / max(scale, 1));
  }
  return true;
}
