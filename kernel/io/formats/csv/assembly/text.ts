import {
  APOSTROPHE,
  byteAt,
  copy,
  isBreak,
  isContinuation,
  QUOTE,
  SPACE,
} from "../../../../compute/text/assembly/ascii";
import { firstEntry, markMissing, rowCount, stride, values } from "../../fields/assembly/fields";
import { isFormula } from "../../fields/assembly/formulas";
import { isMissingWord, isSuspect, mayBeName, quotesMarkText } from "../../fields/assembly/missing-words";
import { escapeMark, isSpaced, NO_BYTE, quoteMark, quotesText, separator, unguardsFormulas } from "./dialect";
import { isIrregular, mayHaveInnerQuotes, skipQuoted } from "./rows";
import { copyUndoubled } from "./unquote";
import { isNa } from "./words";

/** Whether NA is one of the column's codes. */
let keepsNa = false;
/** Whether an NA that only separators follow stands for a row with no value. */
let marksEmptyRows = false;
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

export function setNaRule(keeps: bool, marksRows: bool): void {
  keepsNa = keeps;
  marksEmptyRows = marksRows;
}

function isKept(start: usize, length: u32): bool {
  return mayBeName(start, length) && (keepsNa || !isNa(start, length));
}

function hasOnlySeparators(start: usize): bool {
  let at = start;
  while (byteAt(at) == separator) at++;
  return at > start && isBreak(byteAt(at));
}

function isMissingBare(start: usize, length: u32): bool {
  if (!isMissingWord(start, length)) return length == 0;
  return quotesText || !isKept(start, length) || (marksEmptyRows && hasOnlySeparators(start + length));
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
    if (!isWord || quotesMarkText || isKept(start, length)) {
      if (!mayHaveInnerQuotes) return inline.always(copy(target, start, end - start));
      return mayBeEscaped ? copyUnescaped(target, start, end, true) : inline.always(copyUndoubled(target, start, end));
    }
  } else if (!isMissingBare(start, <u32>(end - start))) {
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
