// Converts the Arrow layouts that columns do not share.
import { int32At, isMissing } from "../../runtime/assembly/layout";

export function widenHalves(halves: usize, count: i32, out: usize): void {
  for (let at = 0; at < count; at++) {
    const half = <u32>load<u16>(halves + (at << 1));
    const magnitude = (half & 0x7fff) << 13;
    // Multiplying by 2^112 corrects the exponent's bias, for subnormal numbers too.
    const finite = reinterpret<u32>(reinterpret<f32>(magnitude) * reinterpret<f32>(0x77800000));
    store<u32>(out + (at << 2), ((half >> 15) << 31) | (magnitude >= 0x7c00 << 13 ? magnitude | 0x7f800000 : finite));
  }
}

// A view has 16 bytes: its size, then its text, or else a prefix, the number of a buffer and a position in that.
const LONGEST_INLINE = 12;

/**
 * Widens each buffer's span, a float64 start and end, to hold the texts viewed in it. Returns the size of all texts, or
 * -1 if a view has a negative size or names no buffer.
 */
export function spanViews(views: usize, count: i32, validity: usize, buffers: u32, spans: usize): f64 {
  let extent: i64 = 0;
  for (let row = 0; row < count; row++, views += 16) {
    if (isMissing(validity, row)) continue;
    const size = load<i32>(views);
    if (size < 0) return -1;
    extent += size;
    if (size <= LONGEST_INLINE) continue;
    if (load<u32>(views, 8) >= buffers) return -1;
    const span = spans + (load<u32>(views, 8) << 4);
    const start = <f64>load<u32>(views, 12);
    if (start < load<f64>(span)) store<f64>(span, start);
    if (start + size > load<f64>(span, 8)) store<f64>(span, start + size, 8);
  }
  return <f64>extent;
}

/** Lays the texts end to end, and may write 16 bytes more. `buffers` has the address of each. */
export function joinViewedTexts(
  views: usize,
  count: i32,
  validity: usize,
  buffers: usize,
  ends: usize,
  out: usize,
): void {
  let end = 0;
  store<i32>(ends, 0);
  for (let row = 0; row < count; row++, views += 16) {
    const size = isMissing(validity, row) ? 0 : load<i32>(views);
    const from =
      size <= LONGEST_INLINE ? views + 4 : <usize>int32At(buffers, load<i32>(views, 8)) + load<u32>(views, 12);
    v128.store(out + end, v128.load(from));
    for (let byte = 16; byte < size; byte += 16) v128.store(out + end + byte, v128.load(from + byte));
    store<i32>(ends + (row << 2), (end += size), 4);
  }
}
