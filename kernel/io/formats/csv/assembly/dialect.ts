import { setQuotesMarkText } from "../../fields/assembly/missing-words";

export const NO_BYTE: u32 = 256;

export let separator: u32 = 0;
/** Whether spaces after a separator are padding. */
export let isSpaced = false;
/** Whether a row may end in a separator that begins no field. */
export let hasTrailer = false;
/** Whether a row of bare separators counts. */
export let keepsEmptyRows = false;
/** The byte that begins a comment, and the one that makes text of the next. Each is `NO_BYTE` if there is none. */
export let commentMark: u32 = NO_BYTE;
export let escapeMark: u32 = NO_BYTE;
/** A quote, or `NO_BYTE` if quotes are text. */
export let quoteMark: u32 = NO_BYTE;
/** Whether it is unknown if the text quotes its fields, as it is between tabs. */
export let mayBeUnquoted = false;
/** Whether text has quotes, as R writes it, so that a bare NA is no name. */
export let quotesText = false;
/** Whether the apostrophe that guards a quoted formula is dropped. */
export let unguardsFormulas = false;

export function setDialect(
  sep: u32,
  spaced: bool,
  trailer: bool,
  keepsEmpty: bool,
  comment: u32,
  escape: u32,
  quote: u32,
  isUnknown: bool,
): void {
  separator = sep;
  isSpaced = spaced;
  hasTrailer = trailer;
  keepsEmptyRows = keepsEmpty;
  commentMark = comment;
  escapeMark = escape;
  quoteMark = quote;
  mayBeUnquoted = isUnknown;
}

export function setTextStyle(quotes: bool, marksText: bool, unguards: bool): void {
  quotesText = quotes;
  setQuotesMarkText(marksText);
  unguardsFormulas = unguards;
}
