// Checks the buffers that point into others. What computes on columns trusts them.
import { isAscii, isUtf8 } from "node:buffer";
import { bytesOf } from "../../../base/bytes.ts";
import { damaged } from "../../../base/damage.ts";
import { narrowedOffsets } from "../../../compute/convert/arrow-columns.ts";
import { castColumn, firstRowWhere } from "../../../compute/elementwise/cast.ts";
import { apply, input } from "../../../compute/elementwise/ir.ts";
import { Program } from "../../../compute/elementwise/program.ts";
import { getBit } from "../../../compute/select/bits.ts";
import { fillMissing } from "../../../compute/select/validity.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import type { NumericType } from "../../../values/numeric-types.ts";
import { INT32 } from "../../../values/types.ts";

/** Gives int32 offsets that start at 0, and the first as it was. */
export function checkedOffsets(stored: Column, allocate: Allocate): { first: number; offsets: Int32Array } {
  const { values, length } = stored;
  const kind = stored.type.kind as NumericType;
  using descending = new Program([apply("gt", [input(0, kind), input(1, kind)])]);
  const [flags] = descending.run([values, values.subarray(1)], length - 1, allocate);
  const first = Number(values[0]);
  if (first < 0 || bytesOf(flags).includes(1)) throw damaged("its offsets run backwards");
  if (!Number.isSafeInteger(Number(values[length - 1]))) throw damaged("an offset is too large");
  return { first, offsets: narrowedOffsets(stored, allocate) };
}

/** The codes as int32, with 0 written under each missing value. */
export function checkedCodes(stored: Column, entries: number, allocate: Allocate): Int32Array {
  const code = input(0, stored.type.kind as NumericType);
  const isOutside = apply("or", [apply("lt", [code, 0]), apply("ge", [code, entries])]);
  if (firstRowWhere(isOutside, stored, allocate) >= 0) throw damaged("a code is not in its dictionary");
  return fillMissing(castColumn(stored, INT32, allocate).values as Int32Array, stored.validity, 0);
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
