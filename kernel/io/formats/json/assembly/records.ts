// Divides text into records: objects that stand alone, one after another, or in an array.
import { byteAt, code, isBlank, isBreak } from "../../../../compute/text/assembly/ascii";
import { clearFaults, noteFatalFault, noteFault } from "../../fields/assembly/faults";
import { root, truncate } from "./nodes";
import { allowBreaks, fail, fault, Fault, faultAt, skipSpace } from "./tokens";
import { beginWindow, forgetScratch, readNested, slotCount } from "./values";

/** The address after the last record that `listRecords` handled. */
export let consumed: usize = 0;

/** Records with many absent fields would make a window's columns far larger than its text. */
const ENOUGH_SLOTS = 1_000_000;
/** A fault this near the end of a window may be a token that was cut, such as `-Infinit`. */
const LONGEST_TOKEN: usize = 10;

/** Where the reader is, with respect to an array around the records. */
enum Place {
  Outside,
  AtStart,
  AfterRecord,
  AfterComma,
}

let place = Place.Outside;
/** Whether no record goes on past the end of its line. */
let isLined = true;

export function beginFile(lined: bool): void {
  place = Place.Outside;
  isLined = lined;
  allowBreaks(!lined);
  forgetScratch();
}

/** Takes one of the array's brackets or commas, if it may stand here. */
function takePunctuation(byte: u32): bool {
  if (byte == code("[") && place == Place.Outside && !isLined) place = Place.AtStart;
  else if (byte == code(",") && place == Place.AfterRecord) place = Place.AfterComma;
  else if (byte == code("]") && (place == Place.AtStart || place == Place.AfterRecord)) place = Place.Outside;
  else return false;
  return true;
}

function readRecord(start: usize, row: i32): usize {
  if (place == Place.AfterRecord) return fail(start, Fault.NoComma);
  if (byteAt(start) != code("{")) return fail(start, Fault.NoRecord);
  const end = readNested(start, root, row, 0);
  if (end == 0 || !isLined) return end;
  const next = skipSpace(end);
  return isBreak(byteAt(next)) || byteAt(next) == code("{") ? end : fail(next, Fault.Trailing);
}

/**
 * Lists whole records from `start`, and returns their number. The last text of an input ends in a line break.
 * @param skipsBad Whether to go on after a malformed line.
 */
export function listRecords(start: usize, end: usize, isLast: bool, skipsBad: bool): i32 {
  clearFaults();
  beginWindow();
  truncate(root, 0);
  let rows = 0;
  let at = start;
  while (at < end && slotCount < ENOUGH_SLOTS) {
    const byte = byteAt(at);
    if (isBlank(byte) || isBreak(byte) || (byte != code("{") && takePunctuation(byte))) {
      at++;
      continue;
    }
    const slotsBefore = slotCount;
    const next = readRecord(at, rows);
    if (next != 0) {
      rows++;
      at = next;
      if (place != Place.Outside) place = Place.AfterRecord;
      continue;
    }

    truncate(root, rows);
    // The limit is for one record, so this one starts the next window.
    if (fault == Fault.TooManyValues && slotsBefore > 0) break;
    const isPastLimit = fault >= Fault.TooDeep;
    if (isPastLimit || !isLined) {
      if (isPastLimit || faultAt + LONGEST_TOKEN < end) noteFatalFault(faultAt, fault);
      else if (isLast) noteFatalFault(faultAt, faultAt + 1 < end ? fault : Fault.Cut);
      break;
    }
    let lineEnd = faultAt;
    while (lineEnd < end && !isBreak(byteAt(lineEnd))) lineEnd++;
    if (lineEnd == end) break;
    noteFault(faultAt, fault);
    if (!skipsBad) break;
    at = lineEnd;
  }
  if (at == end && isLast && place != Place.Outside) noteFatalFault(end - 1, Fault.Cut);
  consumed = at;
  return rows;
}
