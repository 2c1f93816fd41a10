import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { STRING } from "../../values/types.ts";
import type { Arena } from "../runtime/arena.ts";
import { ColumnBuilder } from "../select/concat.ts";
import { sliceColumn } from "../select/slice.ts";
import { take } from "../select/take.ts";
import { GroupTable } from "./group-table.ts";

/** A dictionary is stored again each time that it grows, so it must stay small. */
const MOST_ENTRIES = 4096;
const MOST_BYTES = 256 * 1024;

const TRIAL_ROWS = 4096;

/** A dictionary pays when its entries stand for at least this many rows each. */
const ROWS_AN_ENTRY = 8;

/** Encodes the batches of a text column against one dictionary, for as long as they have few distinct values. */
export class DictionaryEncoder {
  readonly #arena: Arena;
  readonly #groupTable: GroupTable;
  #dictionary: Column | undefined;
  #rows = 0;
  #hasGivenUp = false;

  constructor(arena: Arena) {
    this.#arena = arena;
    this.#groupTable = new GroupTable(arena, [STRING]);
  }

  /** Gives the column itself if it is encoded already, or encoding does not pay. */
  encode(column: Column, allocate: Allocate): Column {
    const { type, length, validity } = column;
    if (this.#hasGivenUp || column.dictionary) return column;
    // A trial on the first rows spares the table a whole batch of distinct values.
    if (this.#rows === 0 && length > TRIAL_ROWS && !this.#seemsToPay(column)) return column;
    // What lies under a missing row is encoded as any other text is, so that the dictionary has no missing entry.
    const present = { ...column, validity: undefined };
    const { ids: codes, firstRows } = this.#groupTable.number({ length, columns: [present] }, allocate);
    this.#rows += length;
    this.#hasGivenUp = this.#groupTable.count > Math.min(MOST_ENTRIES, this.#rows / ROWS_AN_ENTRY);
    if (this.#hasGivenUp) return column;
    if (firstRows.length > 0) this.#extend(take(present, firstRows));
    return { type, length, validity, values: codes, dictionary: this.#dictionary };
  }

  #seemsToPay(column: Column): boolean {
    const trial = new GroupTable(this.#arena, [STRING]);
    trial.intern([sliceColumn(column, 0, TRIAL_ROWS)]);
    this.#hasGivenUp = trial.count > MOST_ENTRIES / 2;
    return !this.#hasGivenUp;
  }

  #extend(added: Column): void {
    const builder = new ColumnBuilder(STRING);
    if (this.#dictionary) builder.append(this.#dictionary);
    builder.append(added);
    this.#dictionary = builder.finish();
    this.#hasGivenUp = builder.byteLength > MOST_BYTES;
  }
}
