import type { ColumnMachine } from "../simd/columns.ts";
import { allocate as allocateFresh } from "../simd/numeric-types.ts";
import type { Allocate } from "./allocate.ts";
import type { Column } from "./column.ts";
import { KeyCoder } from "./key-coder.ts";
import { decodeDictionary, take } from "./take.ts";
import { isValid } from "./validity.ts";

/** Codes text against a dictionary that has each of its values once, in order of first appearance. */
export function encodeDictionary(column: Column, machine: ColumnMachine, allocate: Allocate = allocateFresh): Column {
  const { type, length, validity } = column;
  const codes = allocate("int32", length) as Int32Array;
  const firstRows: number[] = [];
  const codeOfId: number[] = [];
  new KeyCoder(machine, 1).code([column], (address, start, count) => {
    const ids = machine.view("int32", address, count) as Int32Array;
    for (let row = start; row < start + count; row++) {
      const id = ids[row - start];
      if (id === codeOfId.length) codeOfId.push(isValid(column, row) ? firstRows.push(row) - 1 : 0);
      codes[row] = codeOfId[id];
    }
  });
  const entries = decodeDictionary(take(column, Int32Array.from(firstRows)));
  return {
    type,
    length,
    validity,
    values: codes,
    dictionary: { ...entries, type: { kind: "string" }, validity: undefined },
  };
}
