// Private arrays that nothing writes to again, such as a computed frame's. Results may share these without a copy.
import { copyBytes } from "../base/bytes.ts";
import { arrayClass } from "./tree.ts";

export type AnyTypedArray = ArrayBufferView & { readonly length: number; readonly [Symbol.toStringTag]: string };

const lasting = new WeakSet<ArrayBufferLike>();

/** Unlike `slice`, this neither clears the new memory first nor reads shared memory a word at a time. */
export function lastingCopy<T extends AnyTypedArray>(array: T): T {
  const copy = Buffer.allocUnsafeSlow(array.byteLength);
  copyBytes(copy, 0, array);
  lasting.add(copy.buffer);
  return new (arrayClass(array[Symbol.toStringTag]))(copy.buffer, 0, array.length) as T;
}

/** A part of such an array does not count, since it would keep the rest alive. */
export function isLasting({ buffer, byteLength }: ArrayBufferView): boolean {
  return byteLength === buffer.byteLength && lasting.has(buffer);
}
