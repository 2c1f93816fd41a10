// The CSV parser's WebAssembly module. assembly/ says what each export does.
import type { Arena } from "../../../compute/runtime/arena.ts";
import { type Counter, type FieldExports, TextFormatArena } from "../fields/kernels.ts";

export interface CsvExports extends FieldExports {
  setDialect(
    sep: number,
    isSpaced: boolean,
    hasTrailer: boolean,
    keepsEmptyRows: boolean,
    comment: number,
    escape: number,
    quote: number,
    mayBeUnquoted: boolean,
  ): void;
  setTextStyle(quotesText: boolean, quotesMarkText: boolean, unguardsFormulas: boolean): void;
  isFormula(start: number, end: number): number;
  splitRow(start: number, end: number, isLast: boolean, entry: number, capacity: number): number;
  listRows(
    start: number,
    end: number,
    isLast: boolean,
    width: number,
    list: number,
    listEnd: number,
    skipsBad: boolean,
    hasMarks: boolean,
    mayBeCut: boolean,
  ): number;
  warm(entry: number, rows: number): number;
  setNaRule(keepsNa: boolean, marksEmptyRows: boolean): void;
  surveyWords(): number;
  readonly parseCsvText: (text: number) => number;
  readonly rowsEnd: Counter;
  readonly fieldCount: Counter;
  readonly stride: Counter;
  readonly firstShortRow: Counter;
  readonly endsOpen: Counter;
}

export type CsvArena = Arena<CsvExports>;

export const csvArena = (): CsvArena => new TextFormatArena<CsvExports>();

/** The field count of a row whose quote is not closed where its field ends. */
export const BAD_QUOTE = -1;
/** The fault of a short last row that no line break ends. */
export const CUT_SHORT = -3;
/** The fault of lines between tabs that are one row if their quotes are a field's, and several if those are text. */
export const JOINS_ROWS = -4;

/** What divides a text into rows and fields. */
export interface Grammar {
  readonly sep: string;
  /** Whether spaces after a separator are padding. */
  readonly isSpaced: boolean;
  /** Whether rows may end in a separator that begins no field. */
  readonly hasTrailer: boolean;
  /** Whether a row of bare separators counts. */
  readonly keepsEmptyRows: boolean;
  readonly quoting?: "minimal" | "none";
  readonly comment?: string;
  readonly escapechar?: string;
}

export const QUOTE = 34;
const NO_BYTE = 256;

export function setGrammar({ exports }: CsvArena, grammar: Grammar): void {
  const [sep, comment, escape] = [grammar.sep, grammar.comment, grammar.escapechar].map(
    (mark) => mark?.charCodeAt(0) ?? NO_BYTE,
  );
  const quote = grammar.quoting === "none" ? NO_BYTE : QUOTE;
  const mayBeUnquoted = grammar.quoting === undefined && grammar.sep === "\t";
  exports.setDialect(
    sep,
    grammar.isSpaced,
    grammar.hasTrailer,
    grammar.keepsEmptyRows,
    comment,
    escape,
    quote,
    mayBeUnquoted,
  );
}
