// Computes a window over rows that arrive a batch at a time. All that is remembered of earlier rows is a few rows, the
// carry, which give the same results as the rows that they stand for. So a carry is also a partition's summary.
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { BatchBuilder, copyBatches } from "../../../compute/select/concat.ts";
import { rowsByNumber } from "../../../compute/select/rows.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { take, takeRows } from "../../../compute/select/take.ts";
import { isValid, markNaNsMissing } from "../../../compute/select/validity.ts";
import { IntegerTotals } from "../../../compute/window/scan.ts";
import { inverse, lastRows } from "../../../compute/window/source-rows.ts";
import { type Groups, ownRows, type Runs } from "../../../compute/window/window-input.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { type DataType, INT32, storageType } from "../../../values/types.ts";
import { taskCapacity } from "../shuffle/sizes.ts";
import { type SlidingSpec, type WindowFunction, windowFunction } from "./specs.ts";

/** Fewer rows than this are not worth a pass over the groups. */
const FEWEST_GROUPED = 32_768;

/** What comes of the carry and the waiting rows. Its parts are made in turn, so that they can use the same memory. */
interface Step {
  /** Those of the waiting rows. */
  readonly results: (allocate: Allocate) => Column;
  /** The rows to carry on, and what stands for their values. */
  readonly carry: () => [kept: Int32Array, values: Column];
}

export class Slider implements Disposable {
  readonly #spec: SlidingSpec;
  readonly #window: WindowFunction;
  readonly #arena = new Arena();
  readonly #groupTable: GroupTable | undefined;
  /** The key of each group among the skipped rows, by its id. */
  readonly #keys: BatchBuilder;
  /** The carry, then the rows that await their results: each one's value and, if there are keys, its group. */
  readonly #rows: BatchBuffer;
  readonly #totals: IntegerTotals | undefined;
  readonly #taskBytes = taskCapacity();
  #carried = 0;
  #carriedBytes = 0;
  /** How many of the waiting rows are those of summaries. They come first. */
  #summarized = 0;
  #isEncoded = false;

  /** @param types Of the values, then of the keys. */
  constructor(spec: SlidingSpec, [type, ...keys]: readonly DataType[]) {
    this.#spec = spec;
    this.#window = windowFunction(spec);
    this.#groupTable = keys.length > 0 ? new GroupTable(this.#arena, keys) : undefined;
    this.#keys = new BatchBuilder(keys);
    this.#rows = new BatchBuffer(this.#groupTable ? [type, INT32] : [type]);
    const isWhole = storageType(type)?.endsWith("int64");
    if (isWhole && (spec.name === "cumsum" || spec.name === "cumprod"))
      this.#totals = new IntegerTotals(spec.name, type);
  }

  /** How many rows stand for all those that it has moved past. */
  get carried(): number {
    return this.#carried;
  }

  /**
   * Waiting for as many rows as are carried keeps the work linear, however long the window. So does waiting for a share of
   * their bytes, which bounds the memory.
   * @param otherBytes What the caller holds of the waiting rows.
   */
  isDue(otherBytes = 0): boolean {
    const fewest = Math.max(this.#carried, this.#groupTable ? FEWEST_GROUPED : 1);
    const waitingBytes = this.#rows.byteLength - this.#carriedBytes + otherBytes;
    return (
      this.#rows.length - this.#carried >= fewest || waitingBytes >= Math.max(this.#taskBytes, this.#carriedBytes / 4)
    );
  }

  /** Gives the rows' groups, if there are keys. */
  add([values, ...keys]: readonly Column[]): Int32Array | undefined {
    const { length } = values;
    this.#isEncoded = values.dictionary !== undefined;
    const ids = this.#groupTable?.idsOf({ length, columns: keys });
    this.#rows.append({ length, columns: ids ? [values, { type: INT32, length, values: ids }] : [values] });
    return ids;
  }

  /** Adds rows whose results nobody wants, of which most windows need only the last. */
  skip([values, ...keys]: readonly Column[]): Int32Array | undefined {
    const { reach } = this.#window;
    let [start, end] = [0, values.length];
    if (!this.#groupTable && reach !== "last result") start = Math.max(0, end - reach);
    else if (!this.#groupTable && this.#spec.name === "fill") {
      while (end > 0 && !isValid(values, end - 1)) end--;
      start = Math.max(0, end - 1);
    }
    const ids = this.add([end - start < values.length ? sliceColumn(values, start, end) : values, ...keys]);
    if (ids) this.#noteKeys(keys, ids);
    if (this.isDue()) this.advance();
    return ids;
  }

  /** Skips the rows that another slider's `summary` stands for. */
  resume({ length, columns }: Batch): void {
    if (!this.#totals) return void this.skip(columns);
    this.#summarized += length;
    this.#totals.include(columns[columns.length - 1], this.skip(columns.slice(0, -1)));
  }

  /** Ids are given out in order of first appearance. */
  #noteKeys(keys: readonly Column[], ids: Int32Array): void {
    const firsts = new Int32Array((this.#groupTable as GroupTable).count - this.#keys.length);
    for (let at = 0, row = 0; at < firsts.length; at++) firsts[at] = row = ids.indexOf(this.#keys.length + at, row);
    this.#keys.append({ length: ids.length, columns: keys }, firsts);
  }

  /** Moves past the waiting rows, if there are any. `use` borrows their results. */
  advance(use?: (results: Column) => void): void {
    if (this.#rows.length === this.#carried) return;
    withScratch((allocate) => {
      const {
        length,
        columns: [column, ids],
      } = this.#rows.finish();
      const run = { column, starts: Int32Array.of(0, length), allocate };
      const groups = this.#groupTable && { ids: ids.values as Int32Array, count: this.#groupTable.count };
      const { results, carry } = groups ? this.#stepGroups(run, groups) : this.#stepRuns(run);
      if (use) this.#totals?.check();
      if (use) withScratch((lent) => use(this.#window.mayGiveNaN ? markNaNsMissing(results(lent)) : results(lent)));
      const [kept, values] = carry();
      const columns = groups ? [values, take(ids, kept, allocate)] : [values];
      this.#rows.clear();
      this.#rows.append({ length: kept.length, columns });
      this.#carried = kept.length;
      this.#carriedBytes = this.#rows.byteLength;
      this.#summarized = 0;
    });
  }

  /**
   * @param groups Given if the one run is of mixed groups.
   * @param first The first row whose result is wanted.
   */
  #stepRuns(runs: Runs, groups?: Groups, first = this.#carried): Step {
    const { reach, compute, computeAmong } = this.#window;
    const { column } = runs;
    const computed = (own: Runs): Column =>
      this.#totals?.scan(own, groups, first + this.#summarized) ??
      (groups && computeAmong ? computeAmong(own, groups) : compute(own, first));
    const all = reach === "last result" ? computed(runs) : undefined;
    const wanted = column.length - first;
    return {
      results: (allocate) => {
        if (this.#spec.name === "shift" && !this.#groupTable && first === reach) return sliceColumn(column, 0, wanted);
        const results = all ?? computed({ ...runs, allocate });
        return sliceColumn(results, results.length - wanted, results.length, allocate);
      },
      carry: () => {
        const kept = lastRows(runs, groups, reach === "last result" ? "present" : reach);
        return [kept, ownRows(all ?? column, kept, this.#isEncoded, runs.allocate)];
      },
    };
  }

  #stepGroups(run: Runs, groups: Groups): Step {
    if (this.#window.computeAmong) return this.#stepRuns(run, groups);
    const { column, allocate } = run;
    const { rows, starts } = rowsByNumber(groups.ids, groups.count, allocate);
    const { results, carry } = this.#stepRuns({ column: take(column, rows, allocate), starts, allocate }, undefined, 0);
    return {
      results: (lent) => take(results(lent), inverse(rows, lent).subarray(this.#carried), lent),
      carry: () => {
        const [places, values] = carry();
        return [
          take({ type: INT32, length: rows.length, values: rows }, places, allocate).values as Int32Array,
          values,
        ];
      },
    };
  }

  /** The carry after all the rows so far, which were all skipped: its values, its keys, and any estimates. */
  summary(): Batch {
    this.advance();
    const {
      length,
      columns: [values, ids],
    } = this.#rows.finish();
    const keys = ids ? takeRows(this.#keys.finish(), ids.values as Int32Array).columns : [];
    const estimates = this.#totals?.estimatesOf(length, ids?.values as Int32Array | undefined);
    return copyBatches([{ length, columns: [values, ...keys, ...(estimates ? [estimates] : [])] }])[0];
  }

  [Symbol.dispose](): void {
    this.#rows[Symbol.dispose]();
    this.#arena[Symbol.dispose]();
  }
}
