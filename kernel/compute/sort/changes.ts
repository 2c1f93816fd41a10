// Where runs of equal values begin, found by comparing neighbours and with no table.
import type { Column } from "../../values/column.ts";
import { Arena } from "../runtime/arena.ts";
import type { SortKernels } from "./kernels.ts";
import { sortColumnsInput } from "./sort.ts";

/**
 * Sets the flag of each row that differs from the one before it, and leaves the others. Missing values are equal.
 * @param column Of a type that has an order.
 */
export function markChanges(column: Column, flags: Uint8Array): void {
  using arena = new Arena<SortKernels>();
  const { length } = column;
  const address = arena.input(flags);
  arena.exports.markChanges(...sortColumnsInput(arena, { length, columns: [column] }, []), length, address);
  if (arena.addressOf(flags) === undefined) arena.copyOut(address, flags);
}
