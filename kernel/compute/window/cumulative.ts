// The windows that take values from earlier rows, or fold all of them.
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import { bitmapBytes, getBit } from "../select/bits.ts";
import { takeOrMissing } from "../select/missing.ts";
import { take } from "../select/take.ts";
import { type Groups, type Runs, RunsArena } from "./window-arena.ts";

/** In the primitive's order. */
const FOLDS = ["cumsum", "cumprod", "cummax", "cummin"] as const;

export type Fold = (typeof FOLDS)[number];

export function shift({ column, starts, allocate }: Runs, periods: number): Column {
  const rows = allocate("int32", column.length) as Int32Array;
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let row = start; row < end; row++) rows[row] = row - periods < start ? -1 : row - periods;
  }
  return takeOrMissing(column, rows, allocate);
}

export function fill(runs: Runs, limit: number, direction: "forward" | "backward"): Column {
  const { column, allocate } = runs;
  if (!column.validity) return column;
  using arena = new RunsArena(runs);
  const rows = arena.allocItems("int32");
  const step = direction === "forward" ? 1 : -1;
  arena.exports.fillRows(rows, arena.validity, ...arena.runs, Math.min(limit, column.length), step);
  const filled = take({ ...column, validity: undefined }, arena.view("int32", rows) as Int32Array, allocate);
  return { ...filled, validity: arena.read("uint8", arena.validity, bitmapBytes(column.length)) as Uint8Array };
}

/** `shift` by one row, for one run of mixed groups. */
export function shiftAmong({ column, allocate }: Runs, { ids, count }: Groups): Column {
  const [rows, last] = [allocate("int32", ids.length), allocate("int32", count).fill(-1 as never)] as Int32Array[];
  for (let row = 0; row < ids.length; row++) {
    rows[row] = last[ids[row]];
    last[ids[row]] = row;
  }
  return takeOrMissing(column, rows, allocate);
}

/** `fill` forward with no limit, for one run of mixed groups. */
export function fillAmong({ column, allocate }: Runs, { ids, count }: Groups): Column {
  const { validity } = column;
  if (!validity) return column;
  const [rows, last] = [allocate("int32", ids.length), allocate("int32", count).fill(-1 as never)] as Int32Array[];
  for (let row = 0; row < ids.length; row++) {
    if (getBit(validity, row)) last[ids[row]] = row;
    rows[row] = last[ids[row]];
  }
  return takeOrMissing({ ...column, validity: undefined }, rows, allocate);
}

/** Folds one run, which may be of mixed groups. A result is missing exactly where its value is, so it may be NaN. */
export function accumulate(runs: Runs, fold: Fold, groups?: Groups): Column {
  const { type, length } = runs.column;
  if (type.kind === "decimal") return accumulateDecimals(runs, fold, groups);
  const kind = wideType(type);
  const wide = castColumn(runs.column, { kind }, runs.allocate);
  using arena = new RunsArena(runs);
  const values = arena.copyIn(wide.values);
  const totals = groups ? [arena.input(groups.ids), arena.allocItems(kind, groups.count), groups.count] : [0, 0, 0];
  arena.exports[`accumulate_${kind}`](values, arena.validity, length, ...totals, FOLDS.indexOf(fold));
  return castColumn({ ...wide, values: arena.read(kind, values) }, type, runs.allocate);
}

function accumulateDecimals(runs: Runs, fold: Fold, groups?: Groups): Column {
  const { length } = runs.column;
  using arena = new RunsArena(runs);
  const [values, count] = [arena.copyIn(runs.column.values), groups?.count ?? 1];
  const totals = [groups ? arena.input(groups.ids) : 0, arena.allocItems("int64", 2 * count), count];
  if (!arena.exports.accumulateDecimals(values, arena.validity, length, ...totals, FOLDS.indexOf(fold)))
    throw new DaskError('A sum of decimals has more than 38 digits. Use astype("float64") first.');
  return { ...runs.column, values: arena.read("int64", values, 2 * length) };
}
