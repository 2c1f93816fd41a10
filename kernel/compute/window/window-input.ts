import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { encodeDictionary } from "../hash/categories.ts";
import type { Arena } from "../runtime/arena.ts";
import { decodeDictionary, take } from "../select/take.ts";

/** The values of one group after another, each in its rows' order. A window never reaches across a group's start. */
export interface Runs {
  readonly column: Column;
  /** Where each group begins, and where the last ends. */
  readonly starts: Int32Array;
  readonly allocate: Allocate;
}

/** The group of each row, for rows whose groups are mixed. */
export interface Groups {
  readonly ids: Int32Array;
  readonly count: number;
}

export function runsInput(arena: Arena, { starts }: Runs): [starts: number, count: number] {
  return [arena.input(starts), starts.length - 1];
}

/** A copy of some rows. If they are to be dictionary-encoded, the dictionary has their own values alone. */
export function ownRows(
  column: Column,
  rows: Int32Array,
  isEncoded = column.dictionary !== undefined,
  allocate?: Allocate,
): Column {
  const plain = decodeDictionary(take(column, rows, allocate), allocate);
  return isEncoded ? encodeDictionary(plain) : plain;
}
