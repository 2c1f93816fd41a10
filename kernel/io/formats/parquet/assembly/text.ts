// Text in a PLAIN page has each value after its length. Every function here may write 16 bytes too many.

function copy(target: usize, start: usize, length: usize): void {
  v128.store(target, v128.load(start));
  for (let done: usize = 16; done < length; done += 16) v128.store(target + done, v128.load(start + done));
}

/**
 * Writes `count` values at `text + offsets[0]`, and their ends after `offsets[0]`. Returns whether the values take up
 * exactly the bytes from `start` to `end`. One that begins inside a character does not fit, so all values are UTF-8 if
 * their concatenation is.
 */
export function splitText(start: usize, end: usize, count: usize, offsets: usize, text: usize): bool {
  let target = text + <usize>load<u32>(offsets);
  for (const last = offsets + 4 * count; offsets < last; offsets += 4) {
    if (end - start < 4) return false;
    const length = <usize>load<u32>(start);
    start += 4;
    if (length > end - start || (load<i8>(start) < -0x40 && length > 0)) return false;
    inline.always(copy(target, start, length));
    start += length;
    target += length;
    store<u32>(offsets, <u32>(target - text), 4);
  }
  return start == end;
}

/** Copies `count` offsets, less the first of them. */
export function offsetsFromZero(offsets: usize, count: usize, target: usize): void {
  const first = v128.load32_splat(offsets);
  for (let at: usize = 0; at < 4 * count; at += 16) v128.store(target + at, i32x4.sub(v128.load(offsets + at), first));
}

/** The reverse of `splitText`. Returns the end of what it wrote. */
export function joinText(offsets: usize, text: usize, count: usize, target: usize): usize {
  for (const last = offsets + 4 * count; offsets < last; offsets += 4) {
    const start = load<u32>(offsets);
    const length = load<u32>(offsets, 4) - start;
    store<u32>(target, length);
    inline.always(copy(target + 4, text + start, length));
    target += 4 + length;
  }
  return target;
}
