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
