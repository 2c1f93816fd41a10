import type { Column } from "../../values/column.ts";
import { allocate, type NumericType } from "../../values/numeric-types.ts";
import { storageType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput } from "../runtime/column-inputs.ts";
import { take } from "../select/take.ts";
import type { CompareKernels } from "../text/kernels.ts";
import { reduceAll } from "./reduce-all.ts";

/** Two rows: the least and the greatest of some numbers or plain text. There is at least one, and none is missing. */
export function extremesOf(column: Column, start = 0, count = column.length): Column {
  if (column.offsets) {
    using arena = new Arena<CompareKernels>();
    const rows = arena.allocate("int32", 2) as Int32Array;
    arena.exports.textExtremes(...textInput(arena, column, start, count), count, rows.byteOffset);
    return take(column, Int32Array.of(start + rows[0], start + rows[1]));
  }
  const [storage, numbers] = [storageType(column.type) as NumericType, column.values.subarray(start, start + count)];
  const values = allocate(storage, 2);
  values[0] = reduceAll("min", numbers, storage);
  values[1] = reduceAll("max", numbers, storage);
  return { type: column.type, length: 2, values };
}
