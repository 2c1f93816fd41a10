// The windows that take each value from another row, and the rows that a window carries on to the next batch.
import { MIB } from "../../base/sizes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { encodeDictionary } from "../hash/categories.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput } from "../runtime/column-inputs.ts";
import { bitmapBytes } from "../select/bits.ts";
import { takeOrMissing } from "../select/missing.ts";
import { RowSizes } from "../select/row-sizes.ts";
import { take } from "../select/take.ts";
import type { WindowKernels } from "./kernels.ts";
import { type Groups, type Runs, runsInput } from "./window-input.ts";

const MOST_REPEATED = 16 * MIB;

/** The rows that `list` writes. It may return how many they are, if they are fewer than `most`. */
function listRows(
  most: number,
  allocate: Allocate,
  list: (arena: Arena<WindowKernels>, out: number) => number | undefined,
): Int32Array {
  using arena = new Arena<WindowKernels>();
  let count = most;
  return arena
    .output(allocate("int32", most) as Int32Array, (out) => (count = list(arena, out) ?? most))
    .subarray(0, count);
}

export function shift(runs: Runs, periods: number): Column {
  const { column, allocate } = runs;
  const rows = listRows(column.length, allocate, (arena, out) =>
    arena.exports.shiftedRows(out, ...runsInput(arena, runs), Math.min(periods, column.length)),
  );
  return takeOrMissing(column, rows, allocate);
}

export function fill(runs: Runs, limit: number, direction: "forward" | "backward"): Column {
  const { column, allocate } = runs;
  const { length, validity: present } = column;
  if (!present) return column;
  const validity = allocate("uint8", bitmapBytes(length)) as Uint8Array;
  const rows = listRows(length, allocate, (arena, out) => {
    const bits = arena.copyIn(present);
    arena.exports.filledRows(
      out,
      bits,
      ...runsInput(arena, runs),
      Math.min(limit, length),
      direction === "forward" ? 1 : -1,
    );
    return void arena.copyOut(bits, validity);
  });
  return { ...take({ ...repeatable(column, rows), validity: undefined }, rows, allocate), validity };
}

/** The column, dictionary-encoded if it is text that would take much memory to repeat as `rows` do. */
export function repeatable(column: Column, rows: Int32Array): Column {
  const isText = column.type.kind === "string" && !column.dictionary;
  const isLong = isText && new RowSizes({ columns: [column] }).bytesOf(rows) > column.values.length + MOST_REPEATED;
  return isLong ? encodeDictionary(column) : column;
}

/** `shift` by one row, for one run of mixed groups. */
export function shiftAmong({ column, allocate }: Runs, groups: Groups): Column {
  return takeOrMissing(column, latestRows(groups, undefined, allocate), allocate);
}

/** `fill` forward with no limit, for one run of mixed groups. */
export function fillAmong({ column, allocate }: Runs, groups: Groups): Column {
  if (!column.validity) return column;
  const rows = latestRows(groups, column.validity, allocate);
  return takeOrMissing({ ...repeatable(column, rows), validity: undefined }, rows, allocate);
}

/** For each row, the latest present one of its group, or without a bitmap the one before it. */
function latestRows({ ids, count }: Groups, validity: Uint8Array | undefined, allocate: Allocate): Int32Array {
  return listRows(ids.length, allocate, (arena, out) => {
    const rows = [arena.input(ids), validityInput(arena, { validity }, 0, ids.length), ids.length];
    return void arena.exports.latestRows(...rows, arena.alloc(4 * count), count, out, Number(validity !== undefined));
  });
}

/** The last rows of each group: so many, or the last present one. Of mixed groups, it is one in either case. */
export function lastRows(runs: Runs, groups: Groups | undefined, wanted: number | "present"): Int32Array {
  const {
    column: { length, validity },
    allocate,
  } = runs;
  const most = wanted === "present" ? 1 : Math.min(wanted, length);
  return listRows(groups?.count ?? Math.min(length, most * (runs.starts.length - 1)), allocate, (arena, out) => {
    const present = wanted === "present" ? validityInput(arena, { validity }, 0, length) : 0;
    return groups
      ? arena.exports.latestRows(arena.input(groups.ids), present, length, out, groups.count, 0, 0)
      : arena.exports.lastRowsOfRuns(out, present, ...runsInput(arena, runs), most);
  });
}

/** The place of each row in an order of all the rows. */
export function inverse(order: Int32Array, allocate: Allocate): Int32Array {
  return listRows(order.length, allocate, (arena, out) =>
    arena.exports.invertRows(out, arena.input(order), order.length),
  );
}
