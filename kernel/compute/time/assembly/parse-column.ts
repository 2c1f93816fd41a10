import { isMissing } from "../../runtime/assembly/layout";
import { byteAt, code, hasWord, SPACE } from "../../text/assembly/ascii";
import { offsetAt } from "../../text/assembly/bytes";
import { parseUsualTime, Zone } from "./iso";
import { parseTime } from "./strptime";
import { Outcome } from "./ticks";

/** Whether the text is one of pandas' words for a missing time. */
function isMissingTime(start: usize, end: usize): bool {
  return start == end || (end - start == 3 && (hasWord(start, "nat", 3) || hasWord(start, "nan", 3)));
}

/** Reads a column of text, and writes each row's `Outcome` as a byte. Returns the first row that is an error, or `rows`. */
export function parseTimeColumn(
  offsets: usize,
  bytes: usize,
  validity: usize,
  rows: i32,
  values: usize,
  outcomes: usize,
  pattern: usize,
  ticksPerSecond: i32,
  coerces: bool,
): i32 {
  const isIso = byteAt(pattern) == code("%") && byteAt(pattern + 1) == code("i");
  for (let row = 0; row < rows; row++, values += 8) {
    let start = bytes + offsetAt(offsets, row);
    let end = inline.always(isMissing(validity, row)) ? start : bytes + offsetAt(offsets, row + 1);
    store<u8>(outcomes + row, Outcome.Stored);
    if (isIso && inline.always(parseUsualTime(start, end, true, Zone.Optional, ticksPerSecond, values))) continue;
    while (start < end && byteAt(start) <= SPACE) start++;
    while (start < end && byteAt(end - 1) <= SPACE) end--;
    const outcome = start < end ? parseTime(start, end, pattern, true, ticksPerSecond, values) : Outcome.NoTime;
    if (outcome == Outcome.Stored) continue;
    const isError = outcome == Outcome.TooFine || !(coerces || isMissingTime(start, end));
    store<u8>(outcomes + row, isError ? outcome : Outcome.NoTime);
    if (isError) return row;
  }
  return rows;
}
