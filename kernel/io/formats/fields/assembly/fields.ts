// What the column parsers share. Each reads the column that `aim` names, and returns the first row that does not fit
// it, or else the number of rows.
import { byteAt, isBlank, QUOTE, hasWord } from "../../../../compute/text/assembly/ascii";
import { isMissingWord, mayBeName, quotesMarkText } from "./missing-words";

/** A row's entry is two addresses: the one before its field, and the one after. Eight bytes before that may be read. */
export let firstEntry: usize = 0;
/** The bytes from one row's entry to the next. */
export let stride: usize = 0;
export let rowCount: i32 = 0;
export let values: usize = 0;
export let missingCount: i32 = 0;
let validity: usize = 0;

export function aim(entry: usize, step: usize, rows: i32, valuesAt: usize, validityAt: usize): void {
  firstEntry = entry;
  stride = step;
  rowCount = rows;
  values = valuesAt;
  validity = validityAt;
  missingCount = 0;
}

export function markMissing(row: i32): void {
  if (missingCount++ == 0) {
    memory.fill(validity, 255, rowCount >> 3);
    store<u8>(validity + (rowCount >> 3), <u32>((1 << (rowCount & 7)) - 1));
  }
  const at = validity + (row >> 3);
  store<u8>(at, byteAt(at) & ~(1 << (row & 7)));
}

/** The bounds of the value that `unwrap` found. */
export let valueStart: usize = 0;
export let valueEnd: usize = 0;

/** Finds a row's value inside its spaces and quotes. Marks a missing one, and returns whether there is a value. */
export function unwrap(row: i32): bool {
  const entry = firstEntry + <usize>row * stride;
  let start = <usize>load<u32>(entry) + 1;
  let end = <usize>load<u32>(entry, 4);
  let isOutside = true;
  for (; ; isOutside = false) {
    while (start < end && inline.always(isBlank(byteAt(start)))) start++;
    while (start < end && inline.always(isBlank(byteAt(end - 1)))) end--;
    if (!isOutside || end - start < 2 || byteAt(start) != QUOTE || byteAt(end - 1) != QUOTE) break;
    start++;
    end--;
  }
  valueStart = start;
  valueEnd = end;
  if (start < end && !inline.always(isMissingWord(start, <u32>(end - start)))) return true;
  if (start < end && !isOutside && quotesMarkText && mayBeName(start, <u32>(end - start))) return true;
  markMissing(row);
  return false;
}

function valueIs(word: string): bool {
  return <i32>(valueEnd - valueStart) == word.length && hasWord(valueStart, word, word.length);
}

/** Reads a column in which every value is missing. */
export function parseNothing(): i32 {
  for (let row = 0; row < rowCount; row++) {
    if (unwrap(row)) return row;
  }
  return rowCount;
}

/** @param takesDigits Whether 1 and 0 count too. */
export function parseBooleans(takesDigits: bool): i32 {
  memory.fill(values, 0, (rowCount + 7) >> 3);
  for (let row = 0; row < rowCount; row++) {
    if (!unwrap(row)) continue;
    const digit = takesDigits && valueEnd - valueStart == 1 ? <i32>byteAt(valueStart) - 48 : -1;
    const at = values + (row >> 3);
    if (digit == 1 || valueIs("true")) store<u8>(at, byteAt(at) | (1 << (row & 7)));
    else if (digit != 0 && !valueIs("false")) return row;
  }
  return rowCount;
}
