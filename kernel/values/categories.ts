import { borrowColumnMachine } from "../simd/columns.ts";
import { allocate as allocateFresh } from "../simd/numeric-types.ts";
import type { Allocate } from "./allocate.ts";
import type { Column } from "./column.ts";
import { KeyCoder } from "./key-coder.ts";
import { sortedRows } from "./sort.ts";
import { decodeDictionary, take } from "./take.ts";
import { isValid } from "./validity.ts";

/** Codes text against a dictionary that has each of its values once, in order. */
export function encodeDictionary(column: Column, allocate: Allocate = allocateFresh): Column {
  const { type, length, validity } = column;
  const codes = allocate("int32", length) as Int32Array;
  const firstRows: number[] = [];
  using machine = borrowColumnMachine();
  new KeyCoder(machine, 1).code([column], (ids, start, count) =>
    codes.set(machine.view("int32", ids, count) as Int32Array, start),
  );
  for (let row = 0; row < length; row++) if (codes[row] === firstRows.length) firstRows.push(row);

  const distinct = decodeDictionary(take(column, Int32Array.from(firstRows)));
  const sorted = sortedRows({ length: distinct.length, columns: [distinct] }).filter((id) => isValid(distinct, id));
  const codeOfId = new Int32Array(distinct.length);
  sorted.forEach((id, code) => (codeOfId[id] = code));
  for (let row = 0; row < length; row++) codes[row] = codeOfId[codes[row]];
  const dictionary: Column = { ...take(distinct, sorted), type: { kind: "string" }, validity: undefined };
  return { type, length, validity, values: codes, dictionary };
}
