// Gives the accumulators the addresses of their inputs.
import type { Column } from "../../values/column.ts";
import type { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { bothValid } from "../select/validity.ts";
import type { ReduceKernels } from "./kernels.ts";

/** Some rows of a batch. `start` is a multiple of 8. */
export interface Rows {
  readonly start: number;
  readonly count: number;
}

/** Rows with the group of each. */
export interface Span extends Rows {
  /** The address of the int32 group ids. */
  readonly ids: number;
  /** How many groups there are so far. */
  readonly groups: number;
}

/** Each method returns addresses, which are valid until `clear`. */
export class GroupInputs {
  readonly #scratch: Arena<ReduceKernels>;

  constructor(arena: Arena<ReduceKernels>) {
    this.#scratch = arena.child();
  }

  clear(): void {
    this.#scratch.clear();
  }

  values(column: Column, { start, count }: Rows): number {
    return valuesInput(this.#scratch, column, start, count);
  }

  /** The number of rows in which none of the columns is missing, and each column's 8-byte values in just those. */
  complete(
    columns: readonly Column[],
    addresses: readonly number[],
    { start, count }: Rows,
  ): [count: number, ...values: number[]] {
    const scratch = this.#scratch;
    const complete = columns
      .map(({ validity }) => validity?.subarray(start / 8))
      .reduce((a, b) => bothValid(a, b, count, scratch.allocate));
    if (!complete) return [count, ...addresses];
    const validity = validityInput(scratch, { validity: complete }, 0, count);
    const packed = addresses.map(() => scratch.alloc(8 * count));
    const [kept] = addresses.map((values, at) => scratch.exports.keepPresent(values, validity, count, packed[at]));
    return [kept, ...packed];
  }

  /** The ids, with no group for the rows in which any column is missing or, if told, present. */
  ids(columns: readonly Pick<Column, "validity">[], { ids, start, count }: Span, dropsPresent = false): number {
    const scratch = this.#scratch;
    let masked: number | undefined;
    for (const column of columns) {
      if (!column.validity) continue;
      const known = masked ?? ids;
      masked ??= scratch.alloc(4 * count);
      scratch.exports.fillMissing(known, validityInput(scratch, column, start, count), dropsPresent, count, -1, masked);
    }
    return masked ?? ids;
  }
}
