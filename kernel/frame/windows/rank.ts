import { borrowColumnMachine } from "../../simd/columns.ts";
import type { Column } from "../../values/column.ts";
import { sortedRows } from "../../values/sort.ts";
import { storageType } from "../../values/types.ts";
import { GroupCoder } from "../grouping/group-coder.ts";
import { presentRows, type Runs } from "./runs.ts";

export const RANK_METHODS = ["average", "min", "max", "first", "dense"] as const;

export interface Ranking {
  /** What equal values get. */
  readonly method: (typeof RANK_METHODS)[number];
  readonly ascending: boolean;
  /** Whether ranks are divided by the group's greatest possible one. */
  readonly pct: boolean;
}

export function rank(runs: Runs, { method, ascending, pct }: Ranking): Column {
  const { column, starts, allocate } = runs;
  const { length, validity } = column;
  const groups = allocate("int32", length) as Int32Array;
  for (let run = 0; run + 1 < starts.length; run++) groups.fill(run, starts[run], starts[run + 1]);
  const sorted = sortedRows({ length, columns: [{ type: { kind: "int32" }, length, values: groups }, column] }, [
    true,
    ascending,
  ]);
  using machine = borrowColumnMachine();
  const isNumber = storageType(column.type) !== undefined && column.type.kind !== "bool";
  const keys = isNumber ? column.values : new GroupCoder(machine, [column.type]).idsOf({ length, columns: [column] });
  const [present, ranks] = [presentRows(runs), allocate("float64", length) as Float64Array];

  for (let run = 0; run + 1 < starts.length; run++) {
    const start = starts[run];
    let end = starts[run + 1];
    while (end > start && !present[sorted[end - 1]]) end--;
    let distinct = 0;
    for (let first = start, next = start + 1; first < end; first = next++) {
      while (method !== "first" && next < end && keys[sorted[next]] === keys[sorted[first]]) next++;
      const [least, greatest] = [first - start + 1, next - start];
      const tied = method === "average" ? (least + greatest) / 2 : method === "max" ? greatest : least;
      distinct++;
      for (let at = first; at < next; at++) ranks[sorted[at]] = method === "dense" ? distinct : tied;
    }
    if (pct) for (let at = start; at < end; at++) ranks[sorted[at]] /= method === "dense" ? distinct : end - start;
  }
  return { type: { kind: "float64" }, length, validity, values: ranks };
}
