// Divides text into rows of fields. A row's entry in the list is the address before its first byte, then the address
// after each field, so field `i` lies strictly between entries `i` and `i + 1`.
import { byteAt, CR, isBlank, isBreak, LF, QUOTE, SPACE, TAB } from "../../../../compute/text/assembly/ascii";
import { clearFaults, noteFault } from "../../fields/assembly/faults";
import {
  commentMark,
  escapeMark,
  hasTrailer,
  isSpaced,
  keepsEmptyRows,
  mayBeUnquoted,
  quoteMark,
  separator,
} from "./dialect";
import { breakCount, hasDoubledQuotes, hasQuotedSeparators, listSeparators } from "./separators";

/** The bytes from one row's entry to the next. */
export let stride: usize = 0;
/** The address after the last row that `listRows` handled. */
export let consumed: usize = 0;
/** The fields in the row that `splitRow` read: 0 for an empty row, or `BAD_QUOTE`. */
export let fieldCount: i32 = 0;
/** Is false only if no listed field has a quote inside its quotes. */
export let mayHaveInnerQuotes = true;
/** Whether the rows were split a byte at a time. Only then can a field have an escape, or a quote that opens nothing. */
export let isIrregular = false;
/** The address of the first listed row that was filled with empty fields, or 0. */
export let firstShortRow: usize = 0;
/** Whether the end of the input made text of a quote or an escape, which more input might have completed. */
export let endsOpen = false;

const BAD_QUOTE = -1;
const CUT_SHORT = -3;
const JOINS_ROWS = -4;
const UNFINISHED: usize = 0;

/** Returns the address after the quote that closes the one at `open` and any blanks that follow, or `end` or more. */
export function skipQuoted(open: usize, end: usize): usize {
  for (let at = open + 1; at < end; at++) {
    if (byteAt(at) == escapeMark) at++;
    else if (byteAt(at) == QUOTE && byteAt(++at) != QUOTE) {
      while (byteAt(at) != separator && isBlank(byteAt(at))) at++;
      return at;
    }
  }
  return end + 1;
}

function endsField(byte: u32): bool {
  return byte == separator || inline.always(isBreak(byte)) || byte == commentMark;
}

function lineEnd(at: usize, end: usize): usize {
  while (at < end && !isBreak(byteAt(at))) at++;
  return at;
}

function afterBreak(at: usize): usize {
  return at + (byteAt(at) == CR && byteAt(at + 1) == LF ? 2 : 1);
}

/**
 * The grammar itself, a byte at a time. Lists up to `capacity` fields of the row at `start`, and returns the address of the
 * next row, or 0 if the row goes on past `end`. The last text of an input ends in a line break.
 */
export function splitRow(start: usize, end: usize, isLast: bool, entry: usize, capacity: i32): usize {
  const sep = separator;
  store<u32>(entry, start - 1);
  let count = 0;
  let at = start;
  while (true) {
    if (isSpaced) while (byteAt(at) == SPACE) at++;
    if (byteAt(at) == quoteMark) {
      const open = at;
      at = skipQuoted(open, end);
      if (at >= end && !isLast) return UNFINISHED;
      if (at >= end) endsOpen = true;
      if (at >= end || !endsField(byteAt(at))) {
        at = open;
        // Between tabs, many programs quote nothing, so such a quote is text.
        if (sep != TAB) {
          // The quote may have swallowed good rows, so only its own line counts as bad.
          at = lineEnd(open, end);
          fieldCount = BAD_QUOTE;
          return at < end ? afterBreak(at) : UNFINISHED;
        }
      }
    }
    for (; at < end && !inline.always(endsField(byteAt(at))); at++) {
      if (byteAt(at) != escapeMark) continue;
      if (isLast && at + 2 == end) endsOpen = true;
      else at++;
    }
    if (at >= end) return UNFINISHED;
    if (++count <= capacity) store<u32>(entry + (count << 2), at);
    if (byteAt(at) != sep) break;
    at++;
  }
  fieldCount = isEmptyRow(start, at) ? 0 : count;
  at = lineEnd(at, end);
  return at < end ? afterBreak(at) : UNFINISHED;
}

function isAllBlank(start: usize, end: usize): bool {
  while (start < end && isBlank(byteAt(start))) start++;
  return start == end;
}

/** Whether a line is blank, or has only the bare separators that a spreadsheet leaves of an empty row. */
function isEmptyRow(start: usize, end: usize): bool {
  while (start < end && (byteAt(start) == separator ? !keepsEmptyRows : isBlank(byteAt(start)))) start++;
  return start == end;
}

/** Whether a row takes several lines, each of which would be a whole row if its quotes were text. */
function joinsRows(start: usize, end: usize, width: i32): bool {
  let lines = 0;
  for (let at = start; at < end; at = afterBreak(at), lines++) {
    if (byteAt(at) == separator) return false;
    let fields = 1;
    for (; !isBreak(byteAt(at)); at++) fields += <i32>(byteAt(at) == separator);
    if (fields != width) return false;
  }
  return lines > 1 && width > 1;
}

/**
 * Lists the whole rows between two addresses, as far as the list has room, and returns their number. Each gets `width` fields.
 * @param skipsBad Whether to go on after a malformed row. Its fault is its `fieldCount`, `CUT_SHORT` or `JOINS_ROWS`.
 * @param hasMarks Whether the text has a comment or an escape.
 * @param mayBeCut Whether a last row that is short is a fault.
 */
export function listRows(
  start: usize,
  end: usize,
  isLast: bool,
  width: i32,
  list: usize,
  listEnd: usize,
  skipsBad: bool,
  hasMarks: bool,
  mayBeCut: bool,
): i32 {
  clearFaults();
  firstShortRow = 0;
  endsOpen = false;
  while (isBreak(byteAt(start))) start++;
  let rows = hasMarks ? 0 : listRegularRows(start, end, width, list);
  isIrregular = rows == 0 || (consumed != end && isLast) || (mayBeUnquoted && hasQuotedSeparators);
  mayHaveInnerQuotes = isIrregular || hasDoubledQuotes;
  if (!isIrregular) return rows;

  stride = (width + 1) << 2;
  rows = 0;
  for (consumed = start; consumed < end;) {
    const entry = list + <usize>rows * stride;
    if (entry + stride >= listEnd) break;
    const next = splitRow(consumed, end, isLast, entry, width + 1);
    if (next == UNFINISHED) break;
    if (mayBeUnquoted && joinsRows(consumed, next, width)) fieldCount = JOINS_ROWS;
    const isTrailed = hasTrailer && fieldCount == width + 1;
    const isShort = fieldCount > 0 && fieldCount < width;
    if (isShort && !(mayBeCut && next == end)) {
      if (firstShortRow == 0) firstShortRow = consumed;
      for (let slot = entry + (fieldCount << 2); slot < entry + stride - 4; slot += 4) {
        store<u32>(slot, load<u32>(slot) + 1, 4);
      }
      rows++;
    } else if (
      fieldCount == width ||
      (isTrailed && isAllBlank(load<u32>(entry + stride - 4) + 1, load<u32>(entry + stride)))
    ) {
      rows++;
    } else if (fieldCount != 0) {
      noteFault(consumed, isShort ? CUT_SHORT : fieldCount);
      if (!skipsBad) break;
    }
    consumed = next;
  }
  return rows;
}

/**
 * The quick way, for text in which all rows are well formed and end alike. Returns 0 for any other.
 * The list of separators then serves as it is, since one row's last entry is the next row's first.
 */
function listRegularRows(start: usize, end: usize, width: i32, list: usize): i32 {
  store<u32>(list, start - 1);
  const listEnd = listSeparators(start, end, list + 4);
  const breakSlot = (<usize>(width + <i32>hasTrailer)) << 2;
  if (listEnd <= list + breakSlot) return 0;

  const firstBreak = <usize>load<u32>(list + breakSlot);
  const breakLength = <u32>(afterBreak(firstBreak) - firstBreak);
  const step = breakSlot + ((breakLength - 1) << 2);
  const rows = <u32>((listEnd - list - 4) / step);
  const isCutInBreak = breakLength == 2 && load<usize>(listEnd - 4) == end - 1 && byteAt(end - 1) == CR;
  // If every row has a break in its last slot and there are no more breaks than that, all other slots are separators.
  if (breakCount - <u32>isCutInBreak != rows * breakLength) return 0;

  const last = list + <usize>rows * step;
  const trailer = hasTrailer;
  const sep = separator;
  for (let entry = list; entry < last; entry += step) {
    const at = <usize>load<u32>(entry + breakSlot);
    if (breakLength == 2 ? <u32>load<u16>(at) != (CR | (LF << 8)) : !inline.always(isBreak(byteAt(at)))) return 0;
    if (trailer && load<usize>(entry + breakSlot - 4) != at - 1) return 0;
    const first = <usize>load<u32>(entry) + 1;
    if ((byteAt(first) <= SPACE || byteAt(first) == sep) && inline.always(isEmptyRow(first, at))) return 0;
  }
  stride = step;
  consumed = load<u32>(last) + 1;
  return rows;
}

/**
 * Loads the text that follows a field of each row. A wide window outgrows the cache, and this loop waits for many rows at
 * once, where a parser would wait for one after another. The result only keeps the loads from being left out.
 */
export function warm(entry: usize, rows: i32): u32 {
  const step = stride;
  let sum: u32 = 0;
  for (const end = entry + <usize>rows * step; entry < end; entry += step) {
    const field = <usize>load<u32>(entry);
    sum += load<u32>(entry, 64) + load<u8>(field, 32) + load<u8>(field, 96);
  }
  return sum;
}
