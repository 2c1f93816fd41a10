// The CSV parser's WebAssembly module. assembly/ says what each export does.
import { type Machine, machineLender } from "../../simd/machine.ts";
import type { Counter, FieldExports } from "../fields/machine.ts";

export interface CsvExports extends FieldExports {
  setDialect(sep: number, isSpaced: boolean, hasTrailer: boolean, keepsEmptyRows: boolean): void;
  setTextStyle(quotesMarkText: boolean, unguardsFormulas: boolean): void;
  isFormula(start: number, end: number): number;
  splitRow(start: number, end: number, isLast: boolean, entry: number, room: number): number;
  listRows(start: number, end: number, isLast: boolean, width: number, list: number, skipsBad: boolean): number;
  warm(entry: number, rows: number): number;
  readonly fieldCount: Counter;
  readonly stride: Counter;
}

export type CsvMachine = Machine<CsvExports>;

export const lendMachine = machineLender<CsvExports>("csv");

/** The field count of a row whose quote is not closed where its field ends. */
export const BAD_QUOTE = -1;
