// The exports of `assembly/columns.wasm.ts`, which documents each. Every number is an address or a count.
import { type Machine, machineLender } from "./machine.ts";

/** The most rows of one call that codes keys. */
export const SPAN = 4096;

/** The types that group states and sort keys have. */
export type WideType = "int64" | "uint64" | "float64";

type CodeValues = (table: number, values: number, validity: number, count: number, ids: number) => void;
type Scatter = (ids: number, count: number, states: number, values: number) => void;

export interface ColumnExports extends Record<`${"sum" | "min" | "max"}_${WideType}`, Scatter> {
  newKeyTable(): number;
  countKeys(table: number): number;
  sealKeyTable(table: number): void;
  codeInt32: CodeValues;
  codeInt64: CodeValues;
  codeFloat64: CodeValues;
  codeText(table: number, offsets: number, bytes: number, validity: number, count: number, ids: number): void;
  useDictionary(table: number, entries: number): void;
  codeDictionary(
    table: number,
    offsets: number,
    bytes: number,
    codes: number,
    validity: number,
    count: number,
    ids: number,
  ): void;
  codeTuples(table: number, parts: number, partCount: number, count: number, ids: number): void;
  listFirstRows(ids: number, count: number, next: number, rows: number): number;
  maskIds(ids: number, validity: number, keepMissing: boolean, count: number, masked: number): void;
  countRows(ids: number, count: number, states: number): void;
  moments(ids: number, count: number, ...statesThenValues: number[]): void;
  compareTexts(...leftRightCountSigns: number[]): void;
}

export type ColumnMachine = Machine<ColumnExports>;

export const borrowColumnMachine = machineLender<ColumnExports>("columns");
