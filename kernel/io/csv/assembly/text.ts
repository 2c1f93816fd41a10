import { APOSTROPHE, byteAt, copy, isContinuation, QUOTE, SPACE } from "../../fields/assembly/bytes";
import { firstEntry, markMissing, rowCount, stride, values } from "../../fields/assembly/fields";
import { isFormula } from "../../fields/assembly/formulas";
import { isMissingWord, isSuspect } from "../../fields/assembly/missing-words";
import { isSpaced, quotesMarkText, unguardsFormulas } from "./dialect";
import { mayHaveInnerQuotes } from "./rows";
import { copyUndoubled } from "./unquote";

/** Returns the end of what it wrote. */
function copyWithCare(row: i32, target: usize, start: usize, end: usize): usize {
  if (isSpaced) while (start < end && byteAt(start) == SPACE) start++;
  if (start < end && byteAt(start) == QUOTE) {
    start++;
    do end--;
    while (byteAt(end) != QUOTE);
    if (start == end) return target;
    if (byteAt(start) == APOSTROPHE && unguardsFormulas && isFormula(start, end)) start++;
    const isWord = inline.always(isSuspect(start, <u32>(end - start))) && isMissingWord(start, <u32>(end - start));
    if (!isWord || quotesMarkText) {
      if (mayHaveInnerQuotes) return inline.always(copyUndoubled(target, start, end));
      return inline.always(copy(target, start, end - start));
    }
  } else if (start < end && !isMissingWord(start, <u32>(end - start))) {
    return copy(target, start, end - start);
  }
  markMissing(row);
  return target;
}

/**
 * Writes offsets as the values, and the text at `text`. A value that begins inside a character does not fit, so all
 * values are UTF-8 if their concatenation is.
 */
export function parseText(text: usize): i32 {
  const rows = rowCount;
  const step = stride;
  let offset = values;
  let target = text;
  let entry = firstEntry;
  store<u32>(offset, 0);
  for (let row = 0; row < rows; row++, entry += step) {
    const start = <usize>load<u32>(entry) + 1;
    const length = <usize>load<u32>(entry, 4) - start;
    if (inline.always(isSuspect(start, <u32>length))) {
      const next = inline.always(copyWithCare(row, target, start, start + length));
      if (next > target && isContinuation(byteAt(target))) return row;
      target = next;
    } else {
      target = inline.always(copy(target, start, length));
    }
    offset += 4;
    store<u32>(offset, target - text);
  }
  return rows;
}
