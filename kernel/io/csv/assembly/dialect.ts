export let separator: u32 = 0;
/** Whether spaces after a separator are padding. */
export let isSpaced = false;
/** Whether a row may end in a separator that begins no field. */
export let hasTrailer = false;
/** Whether a row of bare separators counts. */
export let keepsEmptyRows = false;
/** Whether quotes make text of a missing-value word. */
export let quotesMarkText = false;
/** Whether the apostrophe that guards a quoted formula is dropped. */
export let unguardsFormulas = false;

export function setDialect(sep: u32, spaced: bool, trailer: bool, keepsEmpty: bool): void {
  separator = sep;
  isSpaced = spaced;
  hasTrailer = trailer;
  keepsEmptyRows = keepsEmpty;
}

export function setTextStyle(marksText: bool, unguards: bool): void {
  quotesMarkText = marksText;
  unguardsFormulas = unguards;
}
