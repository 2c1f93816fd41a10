// Surveys a column for what tells whether its NA is a missing value or a code, such as Namibia's.
import { byteAt, code, isBlank, QUOTE } from "../../../../compute/text/assembly/ascii";
import { firstEntry, rowCount, stride } from "../../fields/assembly/fields";
import { isMissingWord, mayBeName } from "../../fields/assembly/missing-words";

// The bits of `Seen` in ../words.ts.
const BARE_NA = 1;
const QUOTED_NA = 2;
const BARE_NONE = 4;
const CODE = 8;
const OTHER_VALUE = 16;

/** As in LATAM. */
const LONGEST_CODE: u32 = 5;

export function isNa(start: usize, length: u32): bool {
  return length == 2 && byteAt(start) == code("N") && byteAt(start + 1) == code("A");
}

function isCode(start: usize, length: u32): bool {
  if (length < 2 || length > LONGEST_CODE) return false;
  for (let at = start; at < start + length; at++) {
    if (byteAt(at) - code("A") >= 26) return false;
  }
  return true;
}

/** Returns a bit for each kind of field that the column has. */
export function surveyWords(): i32 {
  let seen = 0;
  for (let row = 0, entry = firstEntry; row < rowCount; row++, entry += stride) {
    let start = <usize>load<u32>(entry) + 1;
    let end = <usize>load<u32>(entry, 4);
    while (start < end && isBlank(byteAt(start))) start++;
    while (start < end && isBlank(byteAt(end - 1))) end--;
    const quotes = <u32>(end - start >= 2 && byteAt(start) == QUOTE && byteAt(end - 1) == QUOTE);
    const length = <u32>(end - start) - 2 * quotes;
    start += quotes;
    if (length == 0) continue;
    if (!isMissingWord(start, length)) seen |= isCode(start, length) ? CODE : OTHER_VALUE;
    else if (!mayBeName(start, length)) continue;
    else if (isNa(start, length)) seen |= quotes ? QUOTED_NA : BARE_NA;
    else seen |= quotes ? OTHER_VALUE : OTHER_VALUE | BARE_NONE;
  }
  return seen;
}
