// Brings columns into a machine for the folds. They all use the same few places, which so stay in the cache.
import { type ColumnMachine, SPAN } from "../../simd/columns.ts";
import { allocate } from "../../simd/numeric-types.ts";
import type { Column } from "../../values/column.ts";
import { Staging } from "../../values/staging.ts";
import { bothValid } from "../../values/validity.ts";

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

/** Each method returns an address, which is valid until the next call for the same place. */
export class Intake {
  readonly #machine: ColumnMachine;
  readonly #places: Staging[] = [];
  readonly #masked: number;
  /** What the first place holds, since the folds of one column often follow each other. */
  #held: { readonly column: Column; readonly span: Rows; readonly address: number } | undefined;

  constructor(machine: ColumnMachine) {
    this.#machine = machine;
    this.#masked = machine.alloc(4 * SPAN);
  }

  values(column: Column, span: Rows): number {
    if (this.#held?.column !== column || this.#held.span !== span) {
      const words = column.type.kind === "decimal" ? 2 : 1;
      this.#held = { column, span, address: this.#place(0).values(column, words * span.start, words * span.count) };
    }
    return this.#held.address;
  }

  /** The values of a float64 or int64 column, as float64. */
  floats(column: Column, { start, count }: Rows, place: number): number {
    this.#held = undefined;
    const address = this.#place(place).values(column, start, count);
    if (column.type.kind === "int64") this.#machine.exports.makeFloats(address, count);
    return address;
  }

  /** Packs columns that were brought in, to the rows in which none is missing, and returns their number. */
  keepComplete(columns: readonly Column[], addresses: readonly number[], { start, count }: Rows): number {
    if (columns.every(({ validity }) => !validity)) return count;
    this.#held = undefined;
    const complete = columns
      .map(({ validity }) => validity?.subarray(start / 8))
      .reduce((a, b) => bothValid(a, b, count, allocate));
    const validity = this.#place(0).validity({ validity: complete }, 0, count);
    return addresses.map((values) => this.#machine.exports.keepPresent(values, validity, count))[0];
  }

  /** The ids, with no group for the rows in which any column is missing or, if told, present. */
  ids(columns: readonly Pick<Column, "validity">[], { ids, start, count }: Span, dropsPresent = false): number {
    for (const column of columns) {
      if (!column.validity) continue;
      const validity = this.#place(0).validity(column, start, count);
      this.#machine.exports.fillMissing(ids, validity, dropsPresent, count, -1, this.#masked);
      ids = this.#masked;
    }
    return ids;
  }

  #place(at: number): Staging {
    return (this.#places[at] ??= new Staging(this.#machine));
  }
}
