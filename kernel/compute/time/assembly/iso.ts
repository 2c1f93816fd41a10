// The usual times, which are in ISO 8601 with all their digits, read and written a word at a time.
import { byteAt, code, isDigit, MINUS, PLUS, POINT, putByte, SPACE, ZERO } from "../../text/assembly/ascii";
import { joinDigits, nonDigits, ZEROS } from "../../text/assembly/digits";
import { putPadded, putSign, putUnsigned, splitDigits } from "../../text/assembly/format-numbers";
import { civilDate, dayOf, daysSinceEpoch, isDate, monthOf, yearOf } from "./calendar";
import { Outcome, secondsOfDay, storeTime } from "./ticks";

/** "0000-00-" and "00:00:00", with the first byte lowest. */
const DATE_TEMPLATE: u64 = 0x2d30302d30303030;
const CLOCK_TEMPLATE: u64 = 0x30303a30303a3030;
const NO_MATCH: u64 = u64.MAX_VALUE;

/**
 * For each of eight bytes, the number whose digits are it and the next, or else `NO_MATCH`.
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

export enum Zone {
  Never,
  Always,
  Optional,
}

/** Reads a date, perhaps a clock, and a zone, as `parseTime` does. If it returns false, only that can tell what the text is. */
export function parseUsualTime(
  at: usize,
  end: usize,
  allowsClock: bool,
  zone: Zone,
  ticksPerSecond: i32,
  target: usize,
): bool {
  const head = inline.always(readPairs(at, DATE_TEMPLATE, 0x7f76767f76767676));
  const year = 100 * pairAt(head, 0) + pairAt(head, 2);
  const month = pairAt(head, 5);
  const day = pairAt(inline.always(readPairs(at + 8, 0x3030, 0x7676)), 0);
  if (!inline.always(isDate(year, month, day))) return false;
  at += 10;

  let seconds = 0;
  let nanoseconds: u32 = 0;
  const hasClock = allowsClock && at < end && (byteAt(at) == SPACE || byteAt(at) == code("T"));
  if (hasClock) {
    const clock = inline.always(readPairs(at + 1, CLOCK_TEMPLATE, 0x76767f76767f7676));
    seconds = inline.always(secondsOfDay(pairAt(clock, 0), pairAt(clock, 3), pairAt(clock, 6)));
    if (seconds < 0) return false;
    at += 9;
    if (at + 1 < end && byteAt(at) == POINT && isDigit(byteAt(at + 1))) {
      const bytes = load<u64>(at, 1) ^ ZEROS;
      const count = min(ctz(inline.always(nonDigits(bytes))) >> 3, <u64>(end - at - 1));
      nanoseconds = 10 * <u32>inline.always(joinDigits(bytes & (u64.MAX_VALUE >> (64 - 8 * count))));
      at += 1 + <usize>count;
      if (at < end && isDigit(byteAt(at))) nanoseconds += byteAt(at++) - ZERO;
    }
  }

  const hasZone = zone == Zone.Always || (zone == Zone.Optional && hasClock && at < end);
  if (hasZone && byteAt(at) == code("Z")) at++;
  else if (hasZone) {
    const pairs = inline.always(readPairs(at + 1, 0x30303a3030, 0x76767f7676));
    const offset = inline.always(secondsOfDay(pairAt(pairs, 0), pairAt(pairs, 3), 0));
    if (offset < 0 || (byteAt(at) != PLUS && byteAt(at) != MINUS)) return false;
    seconds += byteAt(at) == MINUS ? offset : -offset;
    at += 6;
  }
  const days = inline.always(daysSinceEpoch(year, month, day));
  return at == end && inline.always(storeTime(target, days, seconds, nanoseconds, ticksPerSecond)) == Outcome.Stored;
}

export function putDate(target: usize, days: i64): usize {
  const date = inline.always(civilDate(days));
  const size = <u64>abs(yearOf(date));
  target = putSign(target, date < 0);
  if (size >= 10_000) target = putUnsigned(target, size / 10_000);
  const digits = inline.always(splitDigits(<u32>(size % 10_000) * 10_000 + monthOf(date) * 100 + dayOf(date)));
  store<u64>(target, (digits & 0xffffffff) | (((digits >> 32) & 0xffff) << 40) | DATE_TEMPLATE);
  store<u16>(target, (<u32>(digits >> 48)) | 0x3030, 8);
  return target + 10;
}

export function putClock(target: usize, seconds: u32): usize {
  const spread = (seconds / 3600) * 1_000_000 + ((seconds / 60) % 60) * 1000 + (seconds % 60);
  store<u64>(target, inline.always(splitDigits(spread)) | CLOCK_TEMPLATE);
  return target + 8;
}

export function putFraction(target: usize, ticks: u32, ticksPerSecond: i32): usize {
  if (ticksPerSecond == 1) return target;
  target = putByte(target, POINT);
  if (ticksPerSecond <= 1_000_000) return inline.always(putPadded(target, ticks, ticksPerSecond == 1000 ? 3 : 6));
  return putPadded(putPadded(target, ticks / 10, 8), ticks % 10, 1);
}

/** An offset is a clock with a sign, and with its seconds only if there are any. */
export function putOffset(target: usize, offset: i32): usize {
  return putClock(putByte(target, offset < 0 ? MINUS : PLUS), abs(offset)) - (offset % 60 == 0 ? 3 : 0);
}
