// The usual times, which are in ISO 8601 with all their digits, a word at a time.
import { byteAt, code, isDigit, MINUS, PLUS, POINT, QUOTE, SPACE, ZERO } from "../../../../compute/text/assembly/ascii";
import { daysSinceEpoch, isDate, secondsOfDay, storeTime } from "./calendar";
import { joinDigits, nonDigits, ZEROS } from "../../../../compute/text/assembly/digits";
import { firstEntry, rowCount, stride } from "./fields";
import { isSuspect } from "./missing-words";

const NO_MATCH: u64 = u64.MAX_VALUE;

/**
 * For each of eight bytes, the number that it and the next spell, or else `NO_MATCH`.
 * @param template The text with a 0 for each digit.
 * @param limits 0x76 for each digit, 0x7f for each mark, and 0 for what does not count.
 */
function readPairs(at: usize, template: u64, limits: u64): u64 {
  const bytes = load<u64>(at) ^ template;
  return (((bytes + limits) | bytes) & (limits << 1) & 0x8080808080808080) == 0 ? bytes * 10 + (bytes >> 8) : NO_MATCH;
}

function pairAt(pairs: u64, byte: u64): i32 {
  return <i32>((pairs >> (8 * byte)) & 255);
}

/** Reads rows as `%F`, and then `%@` and `%z` if those are wanted. Returns the first row that it leaves to others. */
export function parseIsoTimes(row: i32, hasClock: bool, hasZone: bool, ticksPerSecond: i32): i32 {
  const step = stride;
  for (let entry = firstEntry + <usize>row * step; row < rowCount; row++, entry += step) {
    let at = <usize>load<u32>(entry) + 1;
    let end = <usize>load<u32>(entry, 4);
    if (byteAt(at) == QUOTE && byteAt(end - 1) == QUOTE) {
      at++;
      end--;
    }
    if (inline.always(isSuspect(at, <u32>(end - at)))) break;

    const head = inline.always(readPairs(at, 0x2d30302d30303030, 0x7f76767f76767676));
    const year = 100 * pairAt(head, 0) + pairAt(head, 2);
    const month = pairAt(head, 5);
    const day = pairAt(inline.always(readPairs(at + 8, 0x3030, 0x7676)), 0);
    if (!inline.always(isDate(year, month, day))) break;
    at += 10;

    let seconds = 0;
    let nanoseconds: u32 = 0;
    if (hasClock && at < end && (byteAt(at) == SPACE || byteAt(at) == code("T"))) {
      const clock = inline.always(readPairs(at + 1, 0x30303a30303a3030, 0x76767f76767f7676));
      seconds = inline.always(secondsOfDay(pairAt(clock, 0), pairAt(clock, 3), pairAt(clock, 6)));
      if (seconds < 0) break;
      at += 9;
      if (at < end && byteAt(at) == POINT && isDigit(byteAt(at + 1))) {
        const bytes = load<u64>(at, 1) ^ ZEROS;
        const count = ctz(inline.always(nonDigits(bytes))) >> 3;
        nanoseconds = 10 * <u32>inline.always(joinDigits(bytes & (u64.MAX_VALUE >> (64 - 8 * count))));
        at += 1 + <usize>count;
        if (at < end && isDigit(byteAt(at))) nanoseconds += byteAt(at++) - ZERO;
      }
    }

    if (hasZone && byteAt(at) == code("Z")) at++;
    else if (hasZone) {
      const zone = inline.always(readPairs(at + 1, 0x30303a3030, 0x76767f7676));
      const offset = inline.always(secondsOfDay(pairAt(zone, 0), pairAt(zone, 3), 0));
      if (offset < 0 || (byteAt(at) != PLUS && byteAt(at) != MINUS)) break;
      seconds += byteAt(at) == MINUS ? offset : -offset;
      at += 6;
    }
    const days = inline.always(daysSinceEpoch(year, month, day));
    if (at != end || !inline.always(storeTime(row, days, seconds, nanoseconds, ticksPerSecond))) break;
  }
  return row;
}
