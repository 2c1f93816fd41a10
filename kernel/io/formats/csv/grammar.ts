// What divides CSV into rows and fields, and how a row can break those rules.
import type { TextFormatArena } from "../fields/kernels.ts";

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

export function setGrammar({ exports }: TextFormatArena, grammar: Grammar): void {
  const byteOf = (mark?: string): number => mark?.charCodeAt(0) ?? NO_BYTE;
  exports.separator.value = byteOf(grammar.sep);
  exports.commentMark.value = byteOf(grammar.comment);
  exports.escapeMark.value = byteOf(grammar.escapechar);
  exports.quoteMark.value = grammar.quoting === "none" ? NO_BYTE : QUOTE;
  exports.mayBeUnquoted.value = grammar.quoting === undefined && grammar.sep === "\t";
  for (const trait of ["isSpaced", "hasTrailer", "keepsEmptyRows"] as const) exports[trait].value = grammar[trait];
}
