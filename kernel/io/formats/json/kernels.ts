// The JSON parser's WebAssembly module. assembly/ says what each export does. A node is known by its address.
import type { Arena } from "../../../compute/runtime/arena.ts";
import { type Counter, type FieldExports, TextFormatArena } from "../fields/kernels.ts";

export interface JsonExports extends FieldExports {
  beginFile(isLined: boolean): void;
  listRecords(start: number, end: number, isLast: boolean, skipsBad: boolean): number;

  makeRoot(): number;
  fieldOf(parent: number, name: number, length: number): number;
  itemOf(list: number): number;
  setMode(node: number, mode: number): void;
  nextOf(node: number): number;
  parentOf(node: number): number;
  nameOf(node: number): number;
  rankOf(node: number): number;
  slotsOf(node: number): number;
  lengthOf(node: number): number;

  settle(node: number, rows: number): number;
  writeStructure(node: number): void;
  readonly parseJsonText: (text: number) => number;
  readonly recordsEnd: Counter;
  readonly blankCount: Counter;
}

export const jsonArena = (): Arena<JsonExports> => new TextFormatArena<JsonExports>();

export const MODES = { ignored: 0, whole: 1, closed: 2, open: 3 } as const;

/** The bytes of a node's entry for one value. */
export const SLOT = 12;
