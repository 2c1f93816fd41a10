// Gives the accumulators the addresses of their inputs.
import type { Column } from "../../values/column.ts";
import type { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { fillSequence } from "../select/rows.ts";
import { bothValid } from "../select/validity.ts";
import { type ReduceKernels, type Scatter, SCATTERS } from "./kernels.ts";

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

type Subtotals = Record<"ids" | "values", number>;

/** With fewer rows for each group, subtotals cost more than they save. */
const ROWS_A_SUBTOTAL = 64;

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

  /**
   * For a count or sum in few groups: a row for each group, with its subtotal. Row after row would update the same state,
   * and each would wait for the one before it.
   * @param step The bytes from one value to the next.
   */
  subtotals(how: Scatter, ids: number, { count, groups }: Span, values: number, step = 8): Subtotals | undefined {
    const scratch = this.#scratch;
    const isSum = how === "count" || how.startsWith("sum");
    if (!isSum || groups > scratch.exports.FEW_GROUPS.value || count < ROWS_A_SUBTOTAL * groups) return undefined;
    const totals = { ids: scratch.alloc(4 * groups), values: scratch.alloc(8 * groups) };
    fillSequence(scratch.view("int32", totals.ids, groups) as Int32Array, 0, 1);
    scratch.exports.subtotals(SCATTERS.indexOf(how), ids, count, groups, totals.values, values, step);
    return totals;
  }

  /** The low words of long decimals. */
  lowWords(values: number, count: number): number {
    const words = this.#scratch.alloc(8 * count);
    this.#scratch.exports.copyStrided(values, 16, count, words, 8);
    return words;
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
