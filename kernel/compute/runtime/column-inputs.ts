// The addresses at which a kernel can read some rows of a column. Copies of what lies elsewhere last until the arena is
// cleared. `start` is a multiple of 8.
import type { Column } from "../../values/column.ts";
import { isLongDecimal } from "../../values/types.ts";
import { bitmapBytes } from "../select/bits.ts";
import type { Arena } from "./arena.ts";

/** It is 0 if no value is missing. */
export function validityInput(
  arena: Arena,
  { validity }: Pick<Column, "validity">,
  start: number,
  count: number,
): number {
  return validity ? arena.input(validity.subarray(start / 8, bitmapBytes(start + count))) : 0;
}

export function valuesInput(arena: Arena, { type, values }: Column, start: number, count: number): number {
  const words = isLongDecimal(type) ? 2 : 1;
  return arena.input(values.subarray(words * start, words * (start + count)));
}

/** The offsets are as the column has them, so `bytes` is where its first byte is or would be. */
export function textInput(
  arena: Arena,
  column: Column,
  start: number,
  count: number,
): [offsets: number, bytes: number] {
  const offsets = (column.offsets as Int32Array).subarray(start, start + count + 1);
  return [arena.input(offsets), arena.input(column.values.subarray(offsets[0], offsets[count])) - offsets[0]];
}
