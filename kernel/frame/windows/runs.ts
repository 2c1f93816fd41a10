import type { Allocate } from "../../values/allocate.ts";
import { unpackBits } from "../../values/bits.ts";
import type { Column } from "../../values/column.ts";

/** The values of one group after another, each in its rows' order. A window never reaches across a group's start. */
export interface Runs {
  readonly column: Column;
  /** Where each group begins, and where the last ends. */
  readonly starts: Int32Array;
  readonly allocate: Allocate;
}

/** A byte for each row, which is 1 where the value is present. */
export function presentRows({ column: { validity, length }, allocate }: Runs): Uint8Array {
  return validity ? unpackBits(validity, length, allocate) : (allocate("uint8", length) as Uint8Array).fill(1);
}
