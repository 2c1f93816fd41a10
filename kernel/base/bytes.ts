export function bytesOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/**
 * Copies `source` to byte `at` of `target`. `fill` is a plain memcpy, where `set` on shared memory goes word by word,
 * or byte by byte when the two sides are not aligned alike.
 */
export function copyBytes(target: Buffer, at: number, source: ArrayBufferView): void {
  if (source.byteLength > 0) target.fill(source as Uint8Array, at, at + source.byteLength);
}

/** Below this, a loop costs less than a view and a native call. */
const SHORT_COPY = 48;

/** Below this, `set` is done before `copyBytes` has checked its arguments, provided that it can move whole words. */
const MEDIUM_COPY = 1024;

/** Copies `length` bytes from byte `from` of `source` to byte `at` of `target`. */
export function copyRange(target: Buffer, at: number, source: Buffer, from: number, length: number): void {
  if (length <= SHORT_COPY) {
    for (let i = 0; i < length; i++) target[at + i] = source[from + i];
    return;
  }
  const start = source.byteOffset + from;
  const bytes = new Uint8Array(source.buffer, start, length);
  if (length < MEDIUM_COPY && (target.byteOffset + at - start) % 8 === 0) target.set(bytes, at);
  else copyBytes(target, at, bytes);
}
