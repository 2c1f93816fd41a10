// The order of rows: by each column in turn, text by code point, and missing values last in either direction.
import { allocate as allocateFresh } from "../simd/numeric-types.ts";
import { borrowOrderingMachine, ORDER_KINDS, type OrderingMachine } from "../simd/ordering.ts";
import type { Allocate } from "./allocate.ts";
import { wideType } from "./cast.ts";
import type { Batch } from "./column.ts";
import { keyWords } from "./key-words.ts";
import { Staging } from "./staging.ts";
import { decodeDictionary } from "./take.ts";

/** Whether each column ascends. One that is not listed does. */
export type Directions = readonly boolean[];

/** The batch's rows in order. The sort is stable. */
export function sortedRows(batch: Batch, ascending: Directions = [], allocate: Allocate = allocateFresh): Int32Array {
  using machine = borrowOrderingMachine();
  const rows = machine.exports.sortRows(machine.id, ...describe(machine, batch, ascending), batch.length);
  return copyOut(machine, rows >>> 0, batch.length, allocate);
}

/** For each row, twice the number of `borders` that come before it, plus one if it equals the next. They are in order. */
export function locateRows(
  batch: Batch,
  borders: Batch,
  ascending: Directions = [],
  allocate: Allocate = allocateFresh,
): Int32Array {
  using machine = borrowOrderingMachine();
  const [columns] = describe(machine, batch, ascending);
  const [words, places] = [machine.alloc(8 * borders.length + 8), machine.alloc(4 * batch.length)];
  const described = describe(machine, borders, ascending);
  machine.exports.locateRows(columns, ...described, batch.length, borders.length, words, places);
  return copyOut(machine, places, batch.length, allocate);
}

/**
 * The row of each group that would be sorted first, if it comes before the group's incumbent.
 * @param incumbents That of each row's group.
 */
export function winningRows(
  rows: Batch,
  incumbents: Batch,
  ascending: Directions,
  ids: Int32Array,
  groups: number,
): Int32Array {
  using machine = borrowOrderingMachine();
  const [columns] = describe(machine, rows, ascending);
  const described = describe(machine, incumbents, ascending);
  const [staged, best, winners] = [ids.length, groups, ids.length + 1].map((count) => machine.alloc(4 * count));
  machine.write(staged, ids);
  const count = machine.exports.listWinners(columns, ...described, ids.length, staged, best, winners);
  return copyOut(machine, winners, count, allocateFresh);
}

/** Copies the columns in as `SortColumn`s. */
function describe(machine: OrderingMachine, batch: Batch, ascending: Directions): [address: number, count: number] {
  const descriptions = batch.columns.flatMap((key, at) =>
    keyWords(decodeDictionary(key)).map((column) => {
      const staging = new Staging(machine);
      const validity = staging.validity(column, 0, batch.length);
      const flip = ascending[at] === false ? -1 : 0;
      return column.offsets
        ? [ORDER_KINDS.indexOf("text"), validity, ...staging.text(column, 0, batch.length).reverse(), flip]
        : [ORDER_KINDS.indexOf(wideType(column.type)), validity, staging.values(column, 0, batch.length), 0, flip];
    }),
  );
  const words = Uint32Array.from(descriptions.flat());
  const address = machine.alloc(words.byteLength);
  machine.write(address, words);
  return [address, descriptions.length];
}

function copyOut(machine: OrderingMachine, address: number, length: number, allocate: Allocate): Int32Array {
  const copy = allocate("int32", length) as Int32Array;
  copy.set(machine.view("int32", address, length) as Int32Array);
  return copy;
}
