// The folds that pick one of a group's present values, of any type.
import { bytesOf } from "../../base/bytes.ts";
import type { ColumnMachine } from "../../simd/columns.ts";
import type { Column } from "../../values/column.ts";
import { ColumnBuilder } from "../../values/concat.ts";
import { columnFromList } from "../../values/from-values.ts";
import { take } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { isValid } from "../../values/validity.ts";
import type { Fold } from "./folds.ts";
import type { Span } from "./intake.ts";

export type Preference = "first" | "last" | "least" | "greatest";

/** How many values that were picked and then beaten may pile up, beyond one for each group. */
const SPARE_ROWS = 65_536;

export class PickFold implements Fold {
  readonly #preference: Preference;
  readonly #machine: ColumnMachine;
  /** The values that were picked at some time, after a missing one. */
  readonly #picked: ColumnBuilder;
  #pickedCount = 0;
  /** By group: its value's place in `#picked`, or 0. */
  readonly #places: number[] = [];
  /** By group: the `sortText` of its value. */
  readonly #texts: string[] = [];

  constructor(preference: Preference, machine: ColumnMachine, type: DataType) {
    this.#preference = preference;
    this.#machine = machine;
    this.#picked = new ColumnBuilder(type);
    this.#keep(columnFromList([null], type));
  }

  get byteLength(): number {
    return this.#picked.byteLength * (this.#texts.length > 0 ? 4 : 2);
  }

  add([column]: readonly Column[], { ids, start, count, groups }: Span): void {
    const places = this.#places;
    while (places.length < groups) places.push(0);
    const rows: number[] = [];
    const groupOf = this.#machine.view("int32", ids, count) as Int32Array;
    for (let row = start; row < start + count; row++) {
      const group = groupOf[row - start];
      if (!isValid(column, row) || !this.#wins(column, row, group)) continue;
      if (places[group] < this.#pickedCount) places[group] = this.#pickedCount + rows.length;
      rows[places[group] - this.#pickedCount] = row;
    }
    this.#keep(take(column, Int32Array.from(rows)));
    if (this.#pickedCount > 2 * groups + SPARE_ROWS) this.#dropBeaten();
  }

  finish(groups: number): Column[] {
    return [
      take(
        this.#picked.finish(),
        Int32Array.from({ length: groups }, (_, group) => this.#places[group] ?? 0),
      ),
    ];
  }

  #wins(column: Column, row: number, group: number): boolean {
    const isFirst = this.#places[group] === 0;
    if (this.#preference === "first" || this.#preference === "last") return isFirst || this.#preference === "last";
    const text = sortText(column, row);
    const best = this.#texts[group];
    if (!isFirst && (this.#preference === "least" ? text >= best : text <= best)) return false;
    this.#texts[group] = text;
    return true;
  }

  #keep(values: Column): void {
    this.#picked.append(values);
    this.#pickedCount += values.length;
  }

  #dropBeaten(): void {
    const current = take(this.#picked.finish(), Int32Array.from([0, ...this.#places]));
    this.#picked.clear();
    this.#pickedCount = 0;
    this.#keep(current);
    this.#places.forEach((place, group) => (this.#places[group] = place && group + 1));
  }
}

/** Text or a decimal as a string of one character a byte, which compares as the value does. */
function sortText(column: Column, row: number): string {
  const { values, offsets } = column.dictionary ?? column;
  const entry = column.dictionary ? (column.values[row] as number) : row;
  if (offsets) return bytesOf(values).toString("latin1", offsets[entry], offsets[entry + 1]);
  const bytes = Buffer.from(bytesOf(values).subarray(16 * entry, 16 * entry + 16)).reverse();
  bytes[0] ^= 0x80;
  return bytes.toString("latin1");
}
