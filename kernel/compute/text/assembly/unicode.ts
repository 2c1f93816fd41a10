// Where the rows of a text begin once it is in the other encoding. Each function turns `rows + 1` offsets in place.

/** From bytes of UTF-8 to units of UTF-16. A code point takes one unit, or two if it has four bytes. */
export function offsetsInUtf16(bytes: usize, offsets: usize, rows: i32): void {
  for (let row = 1, at = 0, units = 0; row <= rows; row++) {
    const end = load<i32>(offsets + 4 * row);
    for (; at < end; at += 16) {
      const text = v128.load(bytes + at);
      const own = (1 << min(end - at, 16)) - 1;
      units += popcnt(i8x16.bitmask(i8x16.gt_s(text, i8x16.splat(-65))) & own);
      units += popcnt(i8x16.bitmask(i8x16.ge_u(text, i8x16.splat(-16))) & own);
    }
    at = end;
    store<i32>(offsets + 4 * row, units);
  }
}

/** The other way. A unit takes one to three bytes, and each half of a surrogate pair two. */
export function offsetsInUtf8(units: usize, offsets: usize, rows: i32): void {
  for (let row = 1, at = 0, bytes = 0; row <= rows; row++) {
    const end = load<i32>(offsets + 4 * row);
    for (bytes += end - at; at < end; at += 8) {
      const text = v128.load(units + 2 * at);
      const top = i16x8.shr_u(text, 11);
      const hasTwo = i16x8.gt_u(text, i16x8.splat(127));
      const hasThree = v128.and(i16x8.ne(top, i16x8.splat(0)), i16x8.ne(top, i16x8.splat(27)));
      const own = 0x101 * ((1 << min(end - at, 8)) - 1);
      bytes += popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(hasTwo, hasThree)) & own);
    }
    at = end;
    store<i32>(offsets + 4 * row, bytes);
  }
}
