import { byteAt, code, QUOTE } from "../../../../compute/text/assembly/ascii";
import { parseUsualTime, Zone } from "../../../../compute/time/assembly/iso";
import { parseTime } from "../../../../compute/time/assembly/strptime";
import { Outcome, storeTime } from "../../../../compute/time/assembly/ticks";
import { firstEntry, rowCount, stride, unwrap, valueEnd, values, valueStart } from "./fields";
import { isSuspect } from "./missing-words";

function targetOf(row: i32, ticksPerSecond: i32): usize {
  return values + (row << (2 + <i32>(ticksPerSecond != 0)));
}

/** Returns the first row that it leaves to `parseWithCare`. */
function parseUsualTimes(row: i32, hasClock: bool, zone: Zone, ticksPerSecond: i32): i32 {
  const step = stride;
  for (let entry = firstEntry + <usize>row * step; row < rowCount; row++, entry += step) {
    let at = <usize>load<u32>(entry) + 1;
    let end = <usize>load<u32>(entry, 4);
    if (byteAt(at) == QUOTE && byteAt(end - 1) == QUOTE) {
      at++;
      end--;
    }
    if (inline.always(isSuspect(at, <u32>(end - at)))) break;
    const target = inline.always(targetOf(row, ticksPerSecond));
    if (!inline.always(parseUsualTime(at, end, hasClock, zone, ticksPerSecond, target))) break;
  }
  return row;
}

function parseWithCare(row: i32, pattern: usize, ticksPerSecond: i32): Outcome {
  const target = inline.always(targetOf(row, ticksPerSecond));
  if (!unwrap(row)) return storeTime(target, 0, 0, 0, ticksPerSecond);
  return parseTime(valueStart, valueEnd, pattern, false, ticksPerSecond, target);
}

/** The arguments are those of `parseTime`. */
export function parseTimes(pattern: usize, ticksPerSecond: i32): i32 {
  // The user's own patterns have no %F.
  const isIso = byteAt(pattern) == code("%") && byteAt(pattern + 1) == code("F");
  const hasClock = isIso && byteAt(pattern + 2) != 0;
  const zone = hasClock && byteAt(pattern + 4) != 0 ? Zone.Always : Zone.Never;
  for (let row = 0; row < rowCount; row++) {
    if (isIso) row = parseUsualTimes(row, hasClock, zone, ticksPerSecond);
    if (row < rowCount && inline.always(parseWithCare(row, pattern, ticksPerSecond)) != Outcome.Stored) return row;
  }
  return rowCount;
}
