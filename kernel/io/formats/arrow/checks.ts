// Checks the buffers that point into others. What computes on columns trusts them.
import { isAscii, isUtf8 } from "node:buffer";
import { damaged } from "../../../base/damage.ts";
import { getBit } from "../../../compute/select/bits.ts";
import { checkExtent } from "../../../compute/select/gather.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { TypedArray } from "../../../values/numeric-types.ts";

/**
 * Gives offsets that start at 0, and the first as it was.
 * @param words The stored offsets, of one word each or two.
 */
export function checkedOffsets(
  words: Int32Array,
  width: 1 | 2,
  allocate: Allocate,
): { first: number; offsets: Int32Array } {
  const length = words.length / width;
  const valueAt = (at: number): number =>
    width === 1 ? words[at] : (words[2 * at] >>> 0) + 2 ** 32 * words[2 * at + 1];
  const [first, last] = [valueAt(0), valueAt(length - 1)];
  if (first < 0 || last < first) throw damaged("its offsets run backwards");
  checkExtent(last - first);
  let offsets = words;
  if (width === 2 || first !== 0) {
    offsets = allocate("int32", length) as Int32Array;
    for (let at = 0; at < length; at++) offsets[at] = words[width * at] - words[0];
  }
  if (width === 2) {
    for (let at = 0; at < length; at++)
      if (valueAt(at) !== first + offsets[at]) throw damaged("an offset is too large");
  }
  let signs = 0;
  for (let at = 1; at < length; at++) signs |= (offsets[at] - offsets[at - 1]) | offsets[at];
  if (signs < 0) throw damaged("its offsets run backwards");
  return { first, offsets };
}

/** The codes as int32, with 0 under each missing value. */
export function checkedCodes(
  stored: TypedArray,
  validity: Uint8Array | undefined,
  entries: number,
  allocate: Allocate,
): Int32Array {
  let codes = stored as Int32Array;
  if (validity || !(stored instanceof Int32Array)) {
    codes = allocate("int32", stored.length) as Int32Array;
    if (stored.BYTES_PER_ELEMENT < 8) codes.set(stored as Int32Array);
    else for (let row = 0; row < codes.length; row++) codes[row] = Math.max(-1, Math.min(Number(stored[row]), entries));
  }
  let signs = 0;
  for (let row = 0; row < codes.length; row++) {
    if (validity && getBit(validity, row) === 0) codes[row] = 0;
    else signs |= codes[row] | (entries - 1 - codes[row]);
  }
  if (signs < 0) throw damaged("a code is not in its dictionary");
  return codes;
}

export function checkText(values: Uint8Array, offsets: Int32Array, validity: Uint8Array | undefined): void {
  if (isAscii(values)) return;
  let isWhole = isUtf8(values);
  for (let row = 1; isWhole && row < offsets.length; row++) {
    isWhole = offsets[row] === values.length || (values[offsets[row]] & 0xc0) !== 0x80;
  }
  // Any bytes may lie under a missing value.
  for (let row = 0; !isWhole && row < offsets.length - 1; row++) {
    if (validity && getBit(validity, row) === 0) continue;
    if (!isUtf8(values.subarray(offsets[row], offsets[row + 1]))) throw damaged("its text is not UTF-8");
  }
}
