import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { bitmapBytes, getBit, packBits, setBit } from "./bits.ts";

export function isValid({ validity }: Column, row: number): boolean {
  return validity === undefined || getBit(validity, row) === 1;
}

export function forEachMissing({ validity, length }: Column, visit: (row: number) => void): void {
  for (let at = 0; validity && 8 * at < length; at++) {
    for (let missing = ~validity[at] & 255; missing !== 0; missing &= missing - 1) {
      const row = 8 * at + 31 - Math.clz32(missing & -missing);
      if (row < length) visit(row);
    }
  }
}

/** A column's `validity`, from a byte a row. */
export function validityFrom(present: Uint8Array, allocate?: Allocate): Uint8Array | undefined {
  return Buffer.from(present.buffer, present.byteOffset, present.length).includes(0)
    ? packBits(present, allocate)
    : undefined;
}

/** In frames, NaN counts as missing. The column itself is returned if it has none. */
export function markNaNsMissing(column: Column): Column {
  if (!isFloat(column.type.kind)) return column;
  const values = column.values as Float64Array;
  let validity: Uint8Array | undefined;
  for (let row = firstDoubtful(values, column.length); row < column.length; row++) {
    if (!Number.isNaN(values[row])) continue;
    validity ??= column.validity
      ? new Uint8Array(column.validity)
      : new Uint8Array(bitmapBytes(column.length)).fill(255);
    setBit(validity, row, 0);
  }
  return validity ? { ...column, validity } : column;
}

/** No row before this one is NaN. A sum tests eight at once. */
function firstDoubtful(v: Float64Array, length: number): number {
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    if (Number.isNaN(v[at] + v[at + 1] + (v[at + 2] + v[at + 3]) + (v[at + 4] + v[at + 5] + (v[at + 6] + v[at + 7]))))
      break;
  }
  return at;
}

/** The rows that both bitmaps have set, where an absent one has them all. */
export function bothValid(
  a: Uint8Array | undefined,
  b: Uint8Array | undefined,
  length: number,
  allocate: Allocate,
): Uint8Array | undefined {
  if (!a || !b) return a ?? b;
  const both = allocate("uint8", bitmapBytes(length)) as Uint8Array;
  for (let at = 0; at < both.length; at++) both[at] = a[at] & b[at];
  return both;
}
