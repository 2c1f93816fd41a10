import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { allocateBits, blendBits, countBits, getBit, packBits } from "./bits.ts";
import { runKernel, type SelectKernels } from "./kernels.ts";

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

/** Floats that lie elsewhere pass through the nearest cache, so many at a time. */
const STRETCH = 4096;

/** In frames, NaN counts as missing. The column itself is returned if it has none. */
export function markNaNsMissing(column: Column): Column {
  const { type, length, validity, values } = column;
  if (!isFloat(type.kind)) return column;
  using arena = new Arena<SelectKernels>();
  const [floats, isNumber] = [new Operand(arena, values), allocateBits(length, arena.allocate)];
  for (let first = 0; first < length; first += STRETCH) {
    const [count, out] = [Math.min(STRETCH, length - first), isNumber.byteOffset + first / 8];
    arena.exports.numbersToBits(floats.read(first, count), values.BYTES_PER_ELEMENT, count, out);
  }
  if (countBits(isNumber, length) === length) return column;
  return { ...column, validity: validity ? bothValid(validity, isNumber, length) : isNumber.slice() };
}

/** Writes `value` over the number of each row that the bitmap has as missing. */
export function fillMissing(numbers: Int32Array, validity: Uint8Array | undefined, value: number): Int32Array {
  if (validity) runKernel("fillWhereClear", validity, numbers.length, { inOut: numbers }, value);
  return numbers;
}

/** The rows that both bitmaps have set, where an absent one has them all. */
export function bothValid(
  a: Uint8Array | undefined,
  b: Uint8Array | undefined,
  length: number,
  allocate?: Allocate,
): Uint8Array | undefined {
  return a && b ? blendBits(a, b, undefined, length, allocate) : (a ?? b);
}

/** The rows in which no value is missing. */
export function validityOfAll({ length, columns }: Batch, allocate: Allocate): Uint8Array | undefined {
  return columns.reduce<Uint8Array | undefined>(
    (all, { validity }) => bothValid(all, validity, length, allocate),
    undefined,
  );
}
