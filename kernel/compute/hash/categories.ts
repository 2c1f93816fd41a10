import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { mapThrough } from "../select/rows.ts";
import { decodeDictionary, take } from "../select/take.ts";
import { isValid } from "../select/validity.ts";
import { sortedRows } from "../sort/sort.ts";
import { GroupTable } from "./group-table.ts";

/** Encodes text against a dictionary that has each of its values once, in order. */
export function encodeDictionary(column: Column, allocate: Allocate = allocateFresh): Column {
  const { type, length, validity } = column;
  using arena = new Arena();
  const { ids, firstRows } = new GroupTable(arena, [type]).number({ length, columns: [column] }, allocate);
  const distinct = decodeDictionary(take(column, firstRows));
  const sorted = sortedRows({ length: distinct.length, columns: [distinct] }).filter((id) => isValid(distinct, id));
  const codeOfId = new Int32Array(distinct.length);
  sorted.forEach((id, code) => (codeOfId[id] = code));
  const dictionary: Column = { ...take(distinct, sorted), type: { kind: "string" }, validity: undefined };
  return { type, length, validity, values: mapThrough(ids, codeOfId), dictionary };
}
