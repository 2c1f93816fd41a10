// Rolling reductions, in float64.
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64 } from "../../values/types.ts";
import { castColumn, firstRowWhere } from "../elementwise/cast.ts";
import { apply, input } from "../elementwise/ir.ts";
import { Program } from "../elementwise/program.ts";
import { markNaNsMissing, validityFrom } from "../select/validity.ts";
import { sortedRows } from "../sort/sort.ts";
import { RankSet } from "./rank-set.ts";
import { type Runs, RunsArena } from "./window-arena.ts";

export interface Rolling {
  readonly reduction: "count" | "sum" | "mean" | "min" | "max" | "var" | "quantile";
  readonly size: number;
  readonly minPeriods: number;
  /** The `ddof` of a variance, or the `q` of a quantile. */
  readonly parameter?: number;
}

/** For `finishWindows`. */
const UNDIVIDED = -1;

/** Below this, floats add integers exactly. */
const EXACT = 2 ** 53;

/** Takes float64 values, or int64 ones for a sum. */
export function rolling(runs: Runs, spec: Rolling): Column {
  const { column, allocate } = runs;
  if (column.type.kind === "float64") return ofFloats(runs, spec);
  const floats = castColumn(column, FLOAT64, allocate);
  const magnitude = apply("abs", [input(0, "float64")]);
  const reaches = (values: Column, limit: number): boolean =>
    firstRowWhere(apply("ge", [magnitude, limit]), values, allocate) >= 0;
  if (reaches(floats, EXACT / spec.size)) {
    using program = new Program([magnitude]);
    const [values] = program.run([floats.values], floats.length, allocate);
    if (reaches(ofFloats({ ...runs, column: { ...floats, values } }, spec), EXACT))
      throw new DaskError(
        'A rolling sum of integers does not fit exactly in float64. Use astype("float64") first to round it.',
      );
  }
  return ofFloats({ ...runs, column: floats }, spec);
}

function ofFloats(runs: Runs, { reduction, size: wanted, minPeriods, parameter = 0 }: Rolling): Column {
  const { column, allocate } = runs;
  const { type, length } = column;
  using arena = new RunsArena(runs);
  const { exports } = arena;
  const size = Math.min(wanted, length);
  const [values, results] = [arena.copyIn(column.values), arena.allocItems("float64")];
  const [counts, present] = [arena.allocItems("int32"), arena.allocItems("uint8")];
  // As in pandas, an infinity is left out like a missing value.
  exports.countWindows(values, arena.validity, ...arena.runs, size, counts, Number(reduction === "count"));

  const windows = [values, results, ...arena.runs, size];
  if (reduction === "sum" || reduction === "mean") exports.windowSums(...windows);
  else if (reduction === "var") exports.windowVariances(...windows, counts, arena.allocItems("float64"));
  else if (reduction === "min" || reduction === "max") exports.windowExtremes(...windows, reduction === "min" ? -1 : 1);
  else {
    const [out, known] = [arena.view("float64", results) as Float64Array, arena.view("int32", counts) as Int32Array];
    const kept = { type, length, values: arena.view("float64", values) };
    if (reduction === "count") countRows(runs, size, known, out);
    else quantiles({ ...runs, column: markNaNsMissing(kept) }, size, parameter, known, out);
  }
  const ddof = reduction === "var" ? parameter : reduction === "mean" ? 0 : UNDIVIDED;
  const fewest = Math.max(minPeriods, reduction === "var" ? parameter + 1 : Number(reduction !== "sum"));
  exports.finishWindows(results, counts, length, Math.min(ddof, length), Math.min(fewest, length + 1), present);
  const validity = validityFrom(arena.view("uint8", present) as Uint8Array, allocate);
  return { type, length, validity, values: arena.read("float64", results) };
}

/** A count is given once its window has enough rows, present or not. So those take the place of `counts`. */
function countRows({ starts }: Runs, size: number, counts: Int32Array, results: Float64Array): void {
  results.set(counts);
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    counts.fill(size, start, end);
    for (let row = start; row < Math.min(end, start + size); row++) counts[row] = row - start + 1;
  }
}

/** Sorts the values once, and keeps the set of the ranks that are in the window. */
function quantiles(
  { column, starts, allocate }: Runs,
  size: number,
  q: number,
  counts: Int32Array,
  results: Float64Array,
): void {
  const [{ length }, values] = [column, column.values as Float64Array];
  const sorted = sortedRows({ length, columns: [column] }, [], allocate);
  const ranks = allocate("int32", length) as Int32Array;
  for (let rank = 0; rank < length; rank++) ranks[sorted[rank]] = rank;
  const window = new RankSet(length);
  const leave = (row: number): void => {
    if (!Number.isNaN(values[row])) window.delete(ranks[row]);
  };
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let row = start; row < end; row++) {
      if (!Number.isNaN(values[row])) window.add(ranks[row]);
      if (row - size >= start) leave(row - size);
      if (counts[row] === 0) continue;
      const place = q * (counts[row] - 1);
      const share = place - Math.floor(place);
      const rank = window.nth(Math.floor(place));
      const low = values[sorted[rank]];
      results[row] = share === 0 ? low : low + share * (values[sorted[window.from(rank + 1)]] - low);
    }
    for (let row = Math.max(start, end - size); row < end; row++) leave(row);
  }
}
