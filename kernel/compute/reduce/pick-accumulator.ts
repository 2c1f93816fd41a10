// The accumulator that picks one of a group's present values: by position of any type, and by value of text and long decimals.
import { MIB } from "../../base/sizes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput, valuesInput } from "../runtime/column-inputs.ts";
import { Reusable } from "../runtime/operand.ts";
import { ColumnBuilder, missingRows } from "../select/concat.ts";
import { sliceColumn } from "../select/slice.ts";
import { decodeDictionary, take } from "../select/take.ts";
import type { Accumulator } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";
import type { GroupStates } from "./group-states.ts";
import { type Preference, PREFERENCES, type ReduceKernels } from "./kernels.ts";

/** Values that were picked and then beaten may pile up to this size, however few the groups. */
const SPARE_BYTES = MIB / 16;

export class PickAccumulator implements Accumulator {
  /** The values that were picked at some time, after a missing one. */
  readonly #picked: ColumnBuilder;
  /** An int32 for each group: its value's place in `#picked`, or 0. */
  readonly #places: Reusable;
  #groups = 0;

  constructor(
    private readonly preference: Preference,
    private readonly records: GroupStates,
    type: DataType,
  ) {
    this.#places = new Reusable(records.arena);
    this.#picked = new ColumnBuilder(type, records.arena);
    this.#picked.append(missingRows([type], 1).columns[0]);
  }

  get byteLength(): number {
    return 2 * this.#picked.byteLength + 8 * this.#groups;
  }

  add([column]: readonly Column[], span: Span): void {
    const { start, count, groups } = span;
    const { arena, inputs } = this.records;
    const { exports } = arena;
    using scratch = new Arena<ReduceKernels>(arena.runtime);
    const rows = sliceColumn(column, start, start + count, scratch.allocate);
    const how = PREFERENCES.indexOf(this.preference);
    const state = [inputs.ids([column], span), count, this.#placesOf(groups).byteOffset, this.#picked.length];
    const anyLeads =
      this.preference === "first" || this.preference === "last"
        ? exports.leadByPosition(how, ...state)
        : exports.leadByValue(how, ...state, ...this.#comparands(rows, scratch));
    if (!anyLeads) return;
    const leaders = scratch.allocate("int32", count) as Int32Array;
    this.#picked.append(rows, leaders.subarray(0, exports.listLeaders(...state, leaders.byteOffset)));
    if (this.#picked.length > 2 * groups + 1 && this.#picked.byteLength > SPARE_BYTES) this.#dropBeaten(scratch);
  }

  finish(groups: number, allocate: Allocate): Column[] {
    return [take(this.#picked.finish(), this.#placesOf(groups), allocate)];
  }

  #placesOf(groups: number): Int32Array {
    const address = this.#places.reserve(4 * groups, 4 * this.#groups);
    const places = (this.records.arena.view("int32", address, groups) as Int32Array).fill(0, this.#groups);
    this.#groups = groups;
    return places;
  }

  /** The arguments of `leadByValue` from `isText` on. */
  #comparands(rows: Column, scratch: Arena): number[] {
    const addressesOf = (column: Column): number[] =>
      column.offsets
        ? textInput(scratch, column, 0, column.length)
        : [valuesInput(scratch, column, 0, column.length), 0];
    const [{ dictionary, length }, held] = [rows, this.#picked.finish()];
    const usesCodes = dictionary !== undefined && dictionary.length <= length;
    const values = usesCodes ? dictionary : decodeDictionary(rows, scratch.allocate);
    const codes = usesCodes
      ? [
          valuesInput(scratch, rows, 0, length),
          (scratch.allocate("int32", values.length) as Int32Array).fill(-1).byteOffset,
        ]
      : [0, 0];
    return [Number(held.offsets !== undefined), ...addressesOf(values), ...addressesOf(held), ...codes];
  }

  #dropBeaten({ allocate }: Arena): void {
    const [blank, places] = [take(this.#picked.finish(), Int32Array.of(0)), this.#placesOf(this.#groups)];
    const current = take(this.#picked.finish(), places, allocate);
    this.#picked.clear();
    this.#picked.append(blank);
    this.#picked.append(current);
    places.forEach((place, group) => (places[group] = place && group + 1));
  }
}
