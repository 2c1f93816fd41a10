// Copies rows by position. `rows` lists `count` int32 positions.
import { int32At, isMissing } from "../../runtime/assembly/layout";

/** `gather` for the 16 bytes of a decimal. */
export function gatherDecimals(count: i32, out: usize, values: usize, rows: usize): void {
  for (let at = 0; at < count; at++) v128.store(out + (at << 4), v128.load(values + (int32At(rows, at) << 4)));
}

/**
 * Writes where each of the rows starts in its source, and after the first of `ends` where each will end. Returns the last
 * end, which may be too large for an offset. A row whose bit in `present` is clear is taken as empty.
 */
export function gatherOffsets(
  offsets: usize,
  rows: usize,
  present: usize,
  count: i32,
  starts: usize,
  ends: usize,
): f64 {
  if (!present) return inline.always(gatherExtents(offsets, rows, 0, count, starts, ends));
  return inline.always(gatherExtents(offsets, rows, present, count, starts, ends));
}

function gatherExtents(offsets: usize, rows: usize, present: usize, count: i32, starts: usize, ends: usize): f64 {
  let end = <i64>load<i32>(ends);
  for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
    const bounds = offsets + (load<u32>(rows + at) << 2);
    const start = load<i32>(bounds);
    end += select<u32>(0, load<i32>(bounds, 4) - start, inline.always(isMissing(present, <i32>(at >> 2))));
    store<i32>(starts + at, start);
    store<i32>(ends + at, <i32>end, 4);
  }
  return <f64>end;
}

/** Copies the texts that `gatherOffsets` has located, end to end. */
export function gatherText(bytes: usize, starts: usize, ends: usize, count: i32, out: usize): void {
  const base = out - load<u32>(ends);
  for (const last = starts + (count << 2); starts < last; starts += 4, ends += 4) {
    let from = bytes + load<u32>(starts);
    const end = base + load<u32>(ends, 4);
    // A vector may run past a value's end; the next value overwrites that.
    v128.store(out, v128.load(from));
    if (out + 16 < end) {
      do {
        v128.store(out, v128.load(from, 16), 16);
        v128.store(out, v128.load(from, 32), 32);
        from += 32;
      } while ((out += 32) + 16 < end);
    }
    out = end;
  }
}

/** Lists the positions of the items of the lists that `gatherOffsets` has located. */
export function gatherListItems(starts: usize, ends: usize, count: i32, out: usize): void {
  for (let at = 0; at < count; at++) {
    const start = int32At(starts, at);
    const end = start + int32At(ends, at + 1) - int32At(ends, at);
    for (let item = start; item < end; item++, out += 4) store<i32>(out, item);
  }
}
