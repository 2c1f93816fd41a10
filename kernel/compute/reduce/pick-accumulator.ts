// The accumulators that pick one of a group's present values, of any type.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { columnFromList } from "../convert/from-values.ts";
import { Arena, withScratch } from "../runtime/arena.ts";
import { textInput } from "../runtime/column-inputs.ts";
import { packBits, setPositions } from "../select/bits.ts";
import { ColumnBuilder } from "../select/concat.ts";
import { sliceColumn } from "../select/slice.ts";
import { take } from "../select/take.ts";
import { isValid } from "../select/validity.ts";
import { winningRows } from "../sort/sort.ts";
import type { Accumulator } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";
import type { ReduceKernels } from "./kernels.ts";

export type Preference = "first" | "last" | "least" | "greatest";

/** How many values that were picked and then beaten may pile up, beyond one for each group. */
const SPARE_ROWS = 65_536;

export class PickAccumulator implements Accumulator {
  readonly #preference: Preference;
  readonly #arena: Arena<ReduceKernels>;
  /** The values that were picked at some time, after a missing one. */
  readonly #picked: ColumnBuilder;
  /** By group: its value's place in `#picked`, or 0. */
  readonly #places: number[] = [];
  /** Room for the rows of two extremes. */
  readonly #found: number;

  constructor(preference: Preference, arena: Arena<ReduceKernels>, type: DataType) {
    this.#preference = preference;
    this.#arena = arena;
    this.#found = arena.alloc(8);
    this.#picked = new ColumnBuilder(type);
    this.#picked.append(columnFromList([null], type));
  }

  get byteLength(): number {
    return 2 * this.#picked.byteLength + 8 * this.#places.length;
  }

  add([column]: readonly Column[], { ids, start, count, groups }: Span): void {
    const places = this.#places;
    while (places.length < groups) places.push(0);
    const groupOf = this.#arena.view("int32", ids, count) as Int32Array;
    withScratch((allocate) => {
      const values = sliceColumn(column, start, start + count, allocate);
      const isByOrder = this.#preference === "first" || this.#preference === "last";
      const rows = isByOrder ? this.#endRows(values, groupOf) : this.#bestRows(values, groupOf, allocate);
      for (let at = 0; at < rows.length; at++) places[groupOf[rows[at]]] = this.#picked.length + at;
      this.#picked.append(values, rows);
    });
    if (this.#picked.length > 2 * groups + SPARE_ROWS) this.#dropBeaten();
  }

  /** Only a row or two can win, so those are found first. */
  addToOnlyGroup([column]: readonly Column[], span: Span): void {
    const { start, count } = span;
    const isByText =
      (this.#preference === "least" || this.#preference === "greatest") && column.type.kind !== "decimal";
    if (!isByText) return this.add([column], span);
    withScratch((allocate) => {
      const extremes = this.#extremesOf(sliceColumn(column, start, start + count, allocate), allocate);
      if (extremes) this.add([extremes], { ids: span.ids, start: 0, count: extremes.length, groups: 1 });
    });
  }

  finish(groups: number): Column[] {
    return [
      take(
        this.#picked.finish(),
        Int32Array.from({ length: groups }, (_, group) => this.#places[group] ?? 0),
      ),
    ];
  }

  /** The first row of each group that has no value yet, or the last row of each group. */
  #endRows(values: Column, groupOf: Int32Array): Int32Array {
    const [places, { length }] = [this.#places, values];
    const isLast = this.#preference === "last";
    const taken = isLast ? this.#picked.length : 1;
    const rows: number[] = [];
    for (let step = 0; step < length; step++) {
      const row = isLast ? length - 1 - step : step;
      if (places[groupOf[row]] >= taken || !isValid(values, row)) continue;
      places[groupOf[row]] = this.#picked.length;
      rows.push(row);
    }
    return Int32Array.from(rows);
  }

  #bestRows(values: Column, groupOf: Int32Array, allocate: Allocate): Int32Array {
    const [places, { length }] = [this.#places, values];
    const held = allocate("int32", length) as Int32Array;
    for (let row = 0; row < length; row++) held[row] = places[groupOf[row]];
    const [rows, incumbents] = [values, take(this.#picked.finish(), held, allocate)].map((column) => ({
      length,
      columns: [column],
    }));
    return winningRows(rows, incumbents, [this.#preference === "least"], groupOf, places.length);
  }

  #extremesOf(text: Column, allocate: Allocate): Column | undefined {
    const present = text.validity ? take(text, setPositions(text.validity, text.length, allocate), allocate) : text;
    if (present.length === 0) return undefined;
    const values = present.dictionary ? usedEntries(present, allocate) : present;
    using scratch = new Arena(this.#arena.runtime);
    const [offsets, bytes] = textInput(scratch, values, 0, values.length);
    this.#arena.exports.textExtremes(offsets, bytes, values.length, this.#found);
    return take(values, (this.#arena.view("int32", this.#found, Math.min(2, values.length)) as Int32Array).slice());
  }

  #dropBeaten(): void {
    const current = take(this.#picked.finish(), Int32Array.from([0, ...this.#places]));
    this.#picked.clear();
    this.#picked.append(current);
    this.#places.forEach((place, group) => (this.#places[group] = place && group + 1));
  }
}

function usedEntries({ type, length, values, dictionary }: Column, allocate: Allocate): Column {
  const entries = dictionary as Column;
  const codes = (values as Int32Array).subarray(0, length);
  if (entries.length > length) return { ...take(entries, codes, allocate), type };
  const isUsed = (allocate("uint8", entries.length) as Uint8Array).fill(0);
  for (let row = 0; row < length; row++) isUsed[codes[row]] = 1;
  return { ...take(entries, setPositions(packBits(isUsed, allocate), entries.length, allocate), allocate), type };
}
