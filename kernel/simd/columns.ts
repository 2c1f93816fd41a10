// The exports of `assembly/columns.wasm.ts`, which documents each. Every number is an address or a count.
import { type Machine, machineLender } from "./machine.ts";

/** The most rows of one call that codes keys. */
export const SPAN = 4096;

/** The types that group states and sort keys have. */
export type WideType = "int64" | "uint64" | "float64";

type CodeValues = (table: number, values: number, validity: number, count: number, ids: number) => void;
type FoldColumns = (ids: number, count: number, stride: number, states: number, columns: number) => void;

/** The ways to fold a value into a state of one word. */
export const SCATTERS = [
  "count",
  "sum int64",
  "sum float64",
  "sum as float64",
  "prod int64",
  "prod float64",
  "min int64",
  "min uint64",
  "min float64",
  "max int64",
  "max uint64",
  "max float64",
] as const;

export type Scatter = (typeof SCATTERS)[number];

export type MomentsKernel = `${"add" | "merge"}${"Moments" | "Pairs"}`;

export interface ColumnExports extends Record<MomentsKernel, FoldColumns> {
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
  gatherStates(states: number, stride: number, count: number, column: number): void;
  scatter(how: number, ids: number, count: number, stride: number, states: number, values: number): void;
  scatterTwo(ids: number, count: number, stride: number, ...howStatesAndValuesOfEach: number[]): void;
  sumDecimals(ids: number, count: number, stride: number, states: number, values: number): number;
  compareTexts(...leftRightCountSigns: number[]): void;
}

export type ColumnMachine = Machine<ColumnExports>;

export const borrowColumnMachine = machineLender<ColumnExports>("columns");
