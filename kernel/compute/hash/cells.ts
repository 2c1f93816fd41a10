import type { Allocate } from "../../values/allocate.ts";
import { Arena } from "../runtime/arena.ts";
import { fillBytes } from "../select/rows.ts";
import type { HashKernels } from "./kernels.ts";

/**
 * Lays the rows from `first` to `end` out as a table, and gives for each of its columns the row in each cell, or -1.
 * @param ids Each row's line in the table. They ascend with no gap.
 * @param columns Each row's column, below `width`.
 */
export function rowsOfCells(
  ids: Int32Array,
  columns: Int32Array,
  [first, end]: readonly [number, number],
  width: number,
  allocate: Allocate,
): Int32Array[] {
  using arena = new Arena<HashKernels>();
  const height = ids[end - 1] - ids[first] + 1;
  const cells = arena.output(allocate("int32", width * height) as Int32Array, (out) => {
    fillBytes(arena.view("int32", out, width * height), 0xff);
    arena.exports.placeCells(arena.input(ids), arena.input(columns), first, end, height, out);
  });
  return Array.from({ length: width }, (_, at) => cells.subarray(at * height, (at + 1) * height));
}
