// Brings columns into a machine for the folds. They all use the same few places, which so stay in the cache.
import { type ColumnMachine, SPAN } from "../../simd/columns.ts";
import type { Column } from "../../values/column.ts";
import { Staging } from "../../values/staging.ts";

/** Some rows of a batch, with the group of each. */
export interface Span {
  /** The address of the int32 group ids. */
  readonly ids: number;
  readonly start: number;
  readonly count: number;
  /** How many groups there are so far. */
  readonly groups: number;
}

/** Each method returns an address, which is valid until the next call for the same place. */
export class Intake {
  readonly #machine: ColumnMachine;
  readonly #places: Staging[] = [];
  readonly #masked: number;
  /** What the first place holds, since the folds of one column often follow each other. */
  #held: { readonly column: Column; readonly span: Span; readonly address: number } | undefined;

  constructor(machine: ColumnMachine) {
    this.#machine = machine;
    this.#masked = machine.alloc(4 * SPAN);
  }

  values(column: Column, span: Span): number {
    if (this.#held?.column !== column || this.#held.span !== span) {
      const words = column.type.kind === "decimal" ? 2 : 1;
      this.#held = { column, span, address: this.#place(0).values(column, words * span.start, words * span.count) };
    }
    return this.#held.address;
  }

  /** The values of a float64 or int64 column, as float64. */
  floats(column: Column, { start, count }: Span, place: number): number {
    this.#held = undefined;
    const address = this.#place(place).values(column, start, count);
    if (column.type.kind === "int64") this.#machine.exports.makeFloats(address, count);
    return address;
  }

  /** The ids, with no group for the rows in which any column is missing or, if told, present. */
  ids(columns: readonly Column[], { ids, start, count }: Span, dropsPresent = false): number {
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
