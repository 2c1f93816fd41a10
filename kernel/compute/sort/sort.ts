// The order of rows: by each column in turn, text by code point, and missing values last in either direction.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import { wideType } from "../elementwise/cast.ts";
import { keyWords } from "../hash/key-words.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput, validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { decodeDictionary } from "../select/take.ts";
import { ORDER_KINDS, type SortKernels } from "./kernels.ts";

/** Whether each column ascends. One that is not listed does. */
export type Directions = readonly boolean[];

/** The batch's rows in order. The sort is stable. */
export function sortedRows(batch: Batch, ascending: Directions = [], allocate: Allocate = allocateFresh): Int32Array {
  using arena = new Arena<SortKernels>();
  return arena.output(allocate("int32", batch.length) as Int32Array, (rows) =>
    arena.exports.sortRows(arena.id, ...sortColumnsInput(arena, batch, ascending), batch.length, rows),
  );
}

/** Whether `sortedRows` left every row where it was. */
export function isIdentity(rows: Int32Array): boolean {
  using arena = new Arena<SortKernels>();
  return arena.exports.isIdentity(arena.input(rows), rows.length) !== 0;
}

/** For each row, twice the number of `borders` that come before it, plus one if it equals the next. They are in order. */
export function locateRows(
  batch: Batch,
  borders: Batch,
  ascending: Directions = [],
  allocate: Allocate = allocateFresh,
): Int32Array {
  using arena = new Arena<SortKernels>();
  const [columns] = sortColumnsInput(arena, batch, ascending);
  const described = sortColumnsInput(arena, borders, ascending);
  return arena.output(allocate("int32", batch.length) as Int32Array, (places) =>
    arena.exports.locateRows(arena.id, columns, ...described, batch.length, borders.length, places),
  );
}

/** The rows that come before the one row of `border`, and if `orEqual` those that equal it. */
export function rowsBefore(
  batch: Batch,
  border: Batch,
  ascending: Directions,
  allocate: Allocate,
  orEqual = false,
): Int32Array {
  using arena = new Arena<SortKernels>();
  const [[columns], rows] = [sortColumnsInput(arena, batch, ascending), arena.alloc(4 * batch.length)];
  const described = sortColumnsInput(arena, border, ascending);
  const found = arena.exports.listBefore(columns, ...described, batch.length, Number(orEqual), rows);
  return arena.copyOut(rows, allocate("int32", found) as Int32Array);
}

/** Describes the columns as the `SortColumn`s of assembly/sort-columns.ts. */
export function sortColumnsInput(
  arena: Arena<SortKernels>,
  batch: Batch,
  ascending: Directions,
): [address: number, count: number] {
  const descriptions = batch.columns.flatMap((key, at) =>
    keyWords(decodeDictionary(key, arena.allocate), arena.allocate).map((column) => {
      const validity = validityInput(arena, column, 0, batch.length);
      const flip = ascending[at] === false ? -1 : 0;
      return column.offsets
        ? [ORDER_KINDS.indexOf("text"), validity, ...textInput(arena, column, 0, batch.length).reverse(), flip]
        : [ORDER_KINDS.indexOf(wideType(column.type)), validity, valuesInput(arena, column, 0, batch.length), 0, flip];
    }),
  );
  return [arena.copyIn(Uint32Array.from(descriptions.flat())), descriptions.length];
}
