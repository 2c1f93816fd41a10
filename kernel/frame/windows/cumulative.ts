// The windows that take values from earlier rows, or fold all of them.
import { bitmapBytes } from "../../values/bits.ts";
import { castColumn, wideType } from "../../values/cast.ts";
import type { Column } from "../../values/column.ts";
import { takeOrMissing } from "../../values/missing.ts";
import { take } from "../../values/take.ts";
import { type Runs, RunsMachine } from "./runs.ts";

/** In the primitive's order. */
const FOLDS = ["cumsum", "cumprod", "cummax", "cummin"] as const;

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
  using machine = new RunsMachine(runs);
  const rows = machine.room("int32");
  const step = direction === "forward" ? 1 : -1;
  machine.exports.fillRows(rows, machine.validity, ...machine.runs, Math.min(limit, column.length), step);
  const filled = take({ ...column, validity: undefined }, machine.view("int32", rows) as Int32Array, allocate);
  return { ...filled, validity: machine.read("uint8", machine.validity, bitmapBytes(column.length)) as Uint8Array };
}

/** A result is missing exactly where its value is, so it may be NaN. */
export function accumulate(runs: Runs, fold: (typeof FOLDS)[number]): Column {
  const { type } = runs.column;
  const kind = wideType(type);
  const wide = castColumn(runs.column, { kind });
  using machine = new RunsMachine(runs);
  const values = machine.put(wide.values);
  machine.exports[`accumulate_${kind}`](values, machine.validity, ...machine.runs, FOLDS.indexOf(fold));
  return castColumn({ ...wide, values: machine.read(kind, values) }, type);
}
