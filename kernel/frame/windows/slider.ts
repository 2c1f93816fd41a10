// Computes a window over rows that arrive a batch at a time. All that is remembered of earlier rows is a few rows, the
// carry, which give the same results as the rows that they stand for. So a carry is also a partition's summary.
import { borrowColumnMachine } from "../../simd/columns.ts";
import type { Allocate } from "../../values/allocate.ts";
import { BatchBuffer } from "../../values/batch-buffer.ts";
import type { Batch, Column } from "../../values/column.ts";
import { copyBatches } from "../../values/concat.ts";
import { sliceColumn } from "../../values/slice.ts";
import { take } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { isValid, markNaNsMissing } from "../../values/validity.ts";
import { INT32 } from "../formula/build.ts";
import { GroupCoder } from "../grouping/group-coder.ts";
import { rowsByNumber } from "../ordering/deal.ts";
import { withScratch } from "../ordering/emit.ts";
import { ownRows, type Runs } from "./runs.ts";
import { type SlidingSpec, type WindowFunction, windowFunction } from "./specs.ts";

/** Fewer rows than this are not worth sorting into their groups. */
const FEWEST_GROUPED = 32_768;

export class Slider implements Disposable {
  readonly #spec: SlidingSpec;
  readonly #window: WindowFunction;
  readonly #machine = borrowColumnMachine();
  readonly #coder: GroupCoder | undefined;
  /** The carry, then the rows that await their results: each one's value and, if there are keys, its group. */
  readonly #rows: BatchBuffer;
  #carried = 0;
  #isCoded = false;

  /** @param types Of the values, then of the keys. */
  constructor(spec: SlidingSpec, [type, ...keys]: readonly DataType[]) {
    this.#spec = spec;
    this.#window = windowFunction(spec);
    this.#coder = keys.length > 0 ? new GroupCoder(this.#machine, keys) : undefined;
    this.#rows = BatchBuffer.borrow(this.#coder ? [type, INT32] : [type]);
  }

  /** Waiting for as many rows as are carried keeps the work linear, however long the window. */
  get isDue(): boolean {
    const fewest = Math.max(this.#carried, this.#coder ? FEWEST_GROUPED : 1);
    return this.#rows.length - this.#carried >= fewest;
  }

  add([values, ...keys]: readonly Column[]): void {
    const { length } = values;
    this.#isCoded = values.dictionary !== undefined;
    const ids = this.#coder?.idsOf({ length, columns: keys });
    this.#rows.append({ length, columns: ids ? [values, { type: INT32, length, values: ids }] : [values] });
  }

  /** Adds rows whose results nobody wants, of which most windows need only the last. */
  skip([values, ...keys]: readonly Column[]): void {
    const { reach } = this.#window;
    let [start, end] = [0, values.length];
    if (!this.#coder && reach !== "last result") start = Math.max(0, end - reach);
    else if (!this.#coder && this.#spec.name === "fill") {
      while (end > 0 && !isValid(values, end - 1)) end--;
      start = Math.max(0, end - 1);
    }
    this.add([end - start < values.length ? sliceColumn(values, start, end) : values, ...keys]);
    if (this.isDue) this.advance();
  }

  /** Moves past the waiting rows, if there are any. `use` borrows their results. */
  advance(use?: (results: Column) => void): void {
    if (this.#rows.length === this.#carried) return;
    withScratch((allocate) => {
      const { reach, compute, mayGiveNaN } = this.#window;
      const { length, columns } = this.#rows.finish();
      const sorted = this.#coder && rowsByNumber(columns[1].values as Int32Array, this.#coder.count, allocate);
      const column = sorted ? take(columns[0], sorted.rows, allocate) : columns[0];
      const runs = { column, starts: sorted?.starts ?? Int32Array.of(0, length), allocate };
      const isShiftByCarry = this.#spec.name === "shift" && !sorted && this.#carried === reach;
      const results = (use && !isShiftByCarry) || reach === "last result" ? compute(runs) : column;
      if (isShiftByCarry) use?.(sliceColumn(column, 0, length - this.#carried));
      else if (use) {
        const places = sorted && inverse(sorted.rows, allocate).subarray(this.#carried);
        const own = places ? take(results, places, allocate) : sliceColumn(results, this.#carried, length);
        use(mayGiveNaN ? markNaNsMissing(own) : own);
      }
      const kept = rowsToCarry(runs, reach);
      const carry = [ownRows(reach === "last result" ? results : column, kept, this.#isCoded)];
      if (sorted)
        carry.push(
          take(
            columns[1],
            kept.map((place) => sorted.rows[place]),
            allocate,
          ),
        );
      this.#rows.clear();
      this.#rows.append({ length: kept.length, columns: carry });
      this.#carried = kept.length;
    });
  }

  /** The carry after all the rows so far. */
  summary(): Batch {
    this.advance();
    return copyBatches([this.#rows.finish()])[0];
  }

  [Symbol.dispose](): void {
    this.#rows[Symbol.dispose]();
    this.#machine[Symbol.dispose]();
  }
}

function inverse(order: Int32Array, allocate: Allocate): Int32Array {
  const places = allocate("int32", order.length) as Int32Array;
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

function rowsToCarry({ column, starts, allocate }: Runs, reach: WindowFunction["reach"]): Int32Array {
  const rows = allocate("int32", column.length) as Int32Array;
  let count = 0;
  for (let run = 0; run + 1 < starts.length; run++) {
    const start = starts[run];
    let end = starts[run + 1];
    while (reach === "last result" && end > start && !isValid(column, end - 1)) end--;
    for (let row = Math.max(start, end - (reach === "last result" ? 1 : reach)); row < end; row++) rows[count++] = row;
  }
  return rows.subarray(0, count);
}
