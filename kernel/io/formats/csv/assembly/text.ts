import { APOSTROPHE, byteAt, copy, isContinuation, QUOTE, SPACE } from "../../../../compute/text/assembly/ascii";
import { firstEntry, markMissing, rowCount, stride, values } from "../../fields/assembly/fields";
import { isFormula } from "../../fields/assembly/formulas";
import { isMissingWord, isSuspect, mayBeName, quotesMarkText } from "../../fields/assembly/missing-words";
import { escapeMark, isSpaced, NO_BYTE, quoteMark, quotesText, unguardsFormulas } from "./dialect";
import { isIrregular, mayHaveInnerQuotes, skipQuoted } from "./rows";
import { copyUndoubled } from "./unquote";

/** The last row in which `parseText` kept a bare word such as NA as text, or -1. */
export let keptWordRow = -1;
/** Whether a field may have an escape. */
let mayBeEscaped = false;

/** Drops each escape, and in quotes the first of two quotes. Returns the end of the copy. */
function copyUnescaped(target: usize, start: usize, end: usize, isQuoted: bool): usize {
  for (; start < end; start++) {
    if ((byteAt(start) == escapeMark || (isQuoted && byteAt(start) == QUOTE)) && start + 1 < end) start++;
    store<u8>(target++, byteAt(start));
  }
  return target;
}

function isMissingBare(row: i32, start: usize, length: u32): bool {
  if (!isMissingWord(start, length)) return length == 0;
  if (quotesText || !mayBeName(start, length)) return true;
  keptWordRow = row;
  return false;
}

/** Returns the end of what it wrote. */
function copyWithCare(row: i32, target: usize, start: usize, end: usize): usize {
  if (isSpaced) while (start < end && byteAt(start) == SPACE) start++;
  if (start < end && byteAt(start) == quoteMark && (!isIrregular || skipQuoted(start, end) == end)) {
    start++;
    do end--;
    while (byteAt(end) != QUOTE);
    if (start == end) return target;
    if (byteAt(start) == APOSTROPHE && unguardsFormulas && isFormula(start, end)) start++;
    const length = <u32>(end - start);
    const isWord = inline.always(isSuspect(start, length)) && isMissingWord(start, length);
    if (!isWord || quotesMarkText || mayBeName(start, length)) {
      if (!mayHaveInnerQuotes) return inline.always(copy(target, start, end - start));
      return mayBeEscaped ? copyUnescaped(target, start, end, true) : inline.always(copyUndoubled(target, start, end));
    }
  } else if (!isMissingBare(row, start, <u32>(end - start))) {
    return mayBeEscaped ? copyUnescaped(target, start, end, false) : copy(target, start, end - start);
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
  const isCareful = isIrregular && escapeMark != NO_BYTE;
  mayBeEscaped = isCareful;
  keptWordRow = -1;
  store<u32>(offset, 0);
  for (let row = 0; row < rows; row++, entry += step) {
    const start = <usize>load<u32>(entry) + 1;
    const length = <usize>load<u32>(entry, 4) - start;
    if (inline.always(isSuspect(start, <u32>length)) || isCareful) {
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
