import { columnArena } from "../simd/columns.ts";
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
  using arena = columnArena();
  const { ids: codes, firstRows } = new KeyCoder(arena, [type]).number({ length, columns: [column] }, allocate);
  const distinct = decodeDictionary(take(column, firstRows));
  const sorted = sortedRows({ length: distinct.length, columns: [distinct] }).filter((id) => isValid(distinct, id));
  const codeOfId = new Int32Array(distinct.length);
  sorted.forEach((id, code) => (codeOfId[id] = code));
  for (let row = 0; row < length; row++) codes[row] = codeOfId[codes[row]];
  const dictionary: Column = { ...take(distinct, sorted), type: { kind: "string" }, validity: undefined };
  return { type, length, validity, values: codes, dictionary };
}
