// Reads a date or timestamp by a pattern of strptime's directives. Three more are our own: `%F` is a date with dashes,
// `%@` a time of day if there is one, and `%i` any form of ISO 8601.
import { byteAt, code, hasWord, isDigit, MINUS, PLUS, POINT, SPACE, ZERO } from "../../text/assembly/ascii";
import { DAY_NAMES, daysSinceEpoch, isDate, MONTH_NAMES } from "./calendar";
import { Outcome, secondsOfDay, storeTime } from "./ticks";

enum Half {
  Unsaid,
  Morning,
  Afternoon,
}

let at: usize = 0;
let end: usize = 0;
/** Set by the first part that does not match. */
let hasFailed = false;
let year = 0;
let month = 0;
let day = 0;
let ordinal = 0;
let half = Half.Unsaid;
let hour = 0;
let minute = 0;
let second = 0;
let nanosecond = 0;
/** What is added to the clock's seconds to give UTC's. */
let correction = 0;

function accept(byte: u32): bool {
  const isThere = at < end && byteAt(at) == byte;
  at += <usize>isThere;
  return isThere;
}

function acceptWord(word: string, length: i32): bool {
  const isThere = at + length <= end && hasWord(at, word, length);
  if (isThere) at += length;
  return isThere;
}

function expect(byte: u32): void {
  if (!inline.always(accept(byte))) hasFailed = true;
}

function readNumber(fewest: usize, most: usize): i32 {
  const last = min(end, at + most);
  let next = at;
  let value = 0;
  for (; next < last && isDigit(byteAt(next)); next++) value = value * 10 + <i32>(byteAt(next) - ZERO);
  if (next - at < fewest) hasFailed = true;
  at = next;
  return value;
}

/** The position, from 1, of the name that comes next, whole or in three letters. */
function readName(names: StaticArray<string>): i32 {
  for (let index = 0; index < names.length; index++) {
    const name = unchecked(names[index]);
    if (hasWord(at, name, 3) && (acceptWord(name, name.length) || acceptWord(name, 3))) return index + 1;
  }
  hasFailed = true;
  return 0;
}

function readFraction(): void {
  const start = at;
  nanosecond = readNumber(1, 9);
  for (let count = at - start; count < 9; count++) nanosecond *= 10;
}

function readHalfOfDay(): void {
  if (acceptWord("pm", 2)) half = Half.Afternoon;
  else if (acceptWord("am", 2)) half = Half.Morning;
  else hasFailed = true;
}

/** Whether another field of a clock follows, with a colon or without. */
function acceptField(): bool {
  return accept(code(":")) || (at < end && isDigit(byteAt(at)));
}

function readZone(): void {
  accept(SPACE);
  if (accept(code("Z")) || acceptWord("utc", 3)) return;
  const isWest = accept(MINUS);
  if (!isWest) expect(PLUS);
  const hours = readNumber(2, 2);
  const offset = secondsOfDay(hours, acceptField() ? readNumber(2, 2) : 0, 0);
  if (offset < 0) hasFailed = true;
  correction += isWest ? offset : -offset;
}

function readDashedDate(): void {
  year = readNumber(4, 4);
  expect(MINUS);
  month = readNumber(1, 2);
  expect(MINUS);
  day = readNumber(1, 2);
}

function readOptionalClock(): void {
  if (!accept(SPACE) && !accept(code("T"))) return;
  hour = inline.always(readNumber(1, 2));
  expect(code(":"));
  minute = inline.always(readNumber(2, 2));
  if (accept(code(":"))) {
    second = inline.always(readNumber(2, 2));
    if (accept(POINT)) readFraction();
  }
  if (at + 3 == end && (byteAt(at + 2) | 32) == code("m") && accept(SPACE)) readHalfOfDay();
}

function readIso(): void {
  year = readNumber(4, 4);
  if (at < end) month = readNumber(accept(MINUS) || accept(code("/")) ? 1 : 2, 2);
  if (at < end) day = readNumber(accept(MINUS) || accept(code("/")) ? 1 : 2, 2);
  if (!accept(code("T")) && !accept(SPACE)) return;
  hour = readNumber(1, 2);
  if (acceptField()) minute = readNumber(2, 2);
  if (acceptField()) {
    second = readNumber(2, 2);
    if (accept(POINT) || accept(code(","))) readFraction();
  }
  if (at < end) readZone();
}

/** @param fewest The digits that a part of one or two must have. */
function readDirective(letter: u32, fewest: usize): void {
  if (letter == code("F")) readDashedDate();
  else if (letter == code("@")) readOptionalClock();
  else if (letter == code("Y")) year = readNumber(4, 4);
  else if (letter == code("m")) month = readNumber(fewest, 2);
  else if (letter == code("d")) day = readNumber(fewest, 2);
  else if (letter == code("H") || letter == code("I")) hour = readNumber(fewest, 2);
  else if (letter == code("M")) minute = readNumber(fewest, 2);
  else if (letter == code("S")) second = readNumber(fewest, 2);
  else if (letter == code("y")) year = 1969 + ((readNumber(2, 2) + 31) % 100);
  else if (letter == code("b") || letter == code("B")) month = readName(MONTH_NAMES);
  else if (letter == code("f")) readFraction();
  else if (letter == code("p")) readHalfOfDay();
  else if (letter == code("z")) readZone();
  else if (letter == code("i")) readIso();
  else if (letter == code("j")) ordinal = readNumber(1, 3);
  else if (letter == code("a") || letter == code("A")) readName(DAY_NAMES);
  else expect(letter);
}

/** Follows Python in what has just been read: a leap second runs into the next minute, and `%I` alone is of the morning. */
function adjustAsPython(letter: u32): void {
  if (letter == code("S") && (second == 60 || second == 61)) {
    correction += second - 59;
    second = 59;
  } else if (letter == code("I")) {
    if (hour < 1 || hour > 12) hasFailed = true;
    if (half == Half.Unsaid) half = Half.Morning;
  }
}

/** An hour that only a 24-hour clock has must be in the half of the day that is named. */
function applyHalfOfDay(): void {
  const inHalf = (hour % 12) + (half == Half.Afternoon ? 12 : 0);
  if ((hour < 1 || hour > 12) && hour != inHalf) hasFailed = true;
  hour = inHalf;
}

/**
 * Stores the time that a text is, as `storeTime` does.
 * @param pattern Ends in a zero.
 * @param isLenient Whether the text is known to be a time, so that it is read as Python would. Otherwise spaces count, and
 * numbers with nothing between them must have all their digits.
 */
export function parseTime(
  start: usize,
  stop: usize,
  pattern: usize,
  isLenient: bool,
  ticksPerSecond: i32,
  target: usize,
): Outcome {
  at = start;
  end = stop;
  hasFailed = false;
  year = 1900;
  month = day = ordinal = 1;
  half = Half.Unsaid;
  hour = minute = second = nanosecond = correction = 0;
  for (let fewest: usize = 1; byteAt(pattern) != 0 && !hasFailed; pattern++) {
    const isDirective = byteAt(pattern) == code("%");
    const letter = byteAt((pattern += <usize>isDirective));
    if (isDirective) inline.always(readDirective(letter, fewest));
    else expect(letter);
    if (!isLenient) fewest = 1 + <usize>isDirective;
    else if (isDirective) inline.always(adjustAsPython(letter));
    else while (letter == SPACE && accept(SPACE));
  }
  if (half != Half.Unsaid) applyHalfOfDay();
  const seconds = inline.always(secondsOfDay(hour, minute, second));
  const isOrdinal = <u32>(ordinal - 1) < 365 || (ordinal == 366 && isDate(year, 2, 29));
  if (hasFailed || at != end || seconds < 0 || !isOrdinal || !inline.always(isDate(year, month, day)))
    return Outcome.NoTime;
  const days = inline.always(daysSinceEpoch(year, month, day)) + ordinal - 1;
  return inline.always(storeTime(target, days, seconds + correction, nanosecond, ticksPerSecond));
}
