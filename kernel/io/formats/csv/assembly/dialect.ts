// How the text is written. `setGrammar` and the reader of rows set these by name.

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
