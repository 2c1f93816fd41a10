import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { valuesInput } from "../runtime/column-inputs.ts";
import { emptyDayCache, type TimeKernels } from "./kernels.ts";

/** `monthStart` is the first day of each period of months, counted from 1970. `firstOfMonth` takes months in place of days. */
// prettier-ignore
const DATE_FIELDS = [
  "year", "quarter", "month", "day", "daysInMonth", "week", "dayOfWeek", "dayOfYear", "monthsSince1970", "monthStart", "firstOfMonth",
] as const;

export type DateField = (typeof DATE_FIELDS)[number];

const CACHED_DAYS = 1 << 14;

/** Computes one field for one batch of dates after another. */
export class DateFields implements Disposable {
  readonly #arena = new Arena<TimeKernels>();
  readonly #cache = emptyDayCache(this.#arena, CACHED_DAYS, 2).byteOffset;

  constructor(
    private readonly field: DateField,
    private readonly periodMonths = 1,
  ) {}

  of(dates: Column, type: DataType, allocate: Allocate): Column {
    using arena = new Arena<TimeKernels>(this.#arena.runtime);
    const { length, validity } = dates;
    const how = [this.#cache, CACHED_DAYS - 1, DATE_FIELDS.indexOf(this.field), this.periodMonths];
    const values = arena.output(allocate("int32", length), (out) =>
      arena.exports.dateFields(valuesInput(arena, dates, 0, length), length, out, ...how),
    );
    return { type, length, validity, values };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
