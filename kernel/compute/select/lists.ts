// Functions of the rows of lists, and of texts as lists of bytes.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { packBits } from "./bits.ts";
import { runKernel } from "./kernels.ts";

/** The number of items or bytes in each row. */
export function extentsOf({ length, offsets }: Column, allocate: Allocate): Int32Array {
  const out = allocate("int32", length) as Int32Array;
  runKernel("listExtents", offsets, length, { out });
  return out;
}

/** Where in the child each list's item at `position` is, or -1. A negative position counts from the end. */
export function itemRows({ length, offsets }: Column, position: number, allocate: Allocate): Int32Array {
  const out = allocate("int32", length) as Int32Array;
  runKernel("locateListItems", offsets, length, Math.max(-(2 ** 31), Math.min(position, 2 ** 31 - 1)), { out });
  return out;
}

/** A bit for each list: whether any of its items has its bit set. */
export function anyOfItems({ length, offsets }: Column, bits: Uint8Array, allocate: Allocate): Uint8Array {
  const out = allocate("uint8", length) as Uint8Array;
  runKernel("anyBitOfLists", bits, offsets, length, { out });
  return packBits(out, allocate);
}
