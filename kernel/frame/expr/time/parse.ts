// Reads times straight from bytes.
import { bytesOf } from "../../../base/bytes.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import { isValid, validityFrom } from "../../../compute/select/validity.ts";
import { daysAt, daysInMonth } from "../../../values/calendar.ts";
import { SECONDS_PER_DAY } from "../../../values/time.ts";
import { byEntry, type Kernel, type KernelSetting } from "../kernel.ts";
import { DAY_NAMES, isDirective, MONTH_NAMES } from "./directives.ts";

export interface Parsing {
  readonly format: string | undefined;
  /** Absent for ISO 8601. */
  readonly tokens: readonly string[] | undefined;
  readonly coerces: boolean;
}

const [SPACE, PLUS, COMMA, DASH, DOT, SLASH, ZERO, COLON, T, Z] = Buffer.from(" +,-./0:TZ");
const LOWER_CASE = 32;

/** pandas' words for a missing time. */
const MISSING = /^\s*(|NaT|NaN)\s*$/i;

/** Reads the fields of one text after another. */
class Reader {
  bytes: Uint8Array = new Uint8Array(0);
  at = 0;
  end = 0;
  isSound = true;
  year = 0;
  month = 0;
  day = 0;
  ordinal = 0;
  hour = 0;
  minute = 0;
  second = 0;
  nanos = 0;
  offset = 0;

  begin(start: number, end: number): void {
    while (start < end && this.bytes[start] === SPACE) start++;
    while (start < end && this.bytes[end - 1] === SPACE) end--;
    this.at = start;
    this.end = end;
    this.isSound = start < end;
    this.year = 1900;
    this.month = this.day = this.ordinal = 1;
    this.hour = this.minute = this.second = this.nanos = this.offset = 0;
  }

  /** The seconds since 1970, or NaN if the text was not a whole, real time. */
  finish(): number {
    const { year, month, day, ordinal } = this;
    const isReal = (day <= 28 || day <= daysInMonth(year, month)) && (ordinal < 366 || daysInMonth(year, 2) === 29);
    if (!this.isSound || this.at < this.end || !isReal) return NaN;
    const days = daysAt(year, month, day) + ordinal - 1;
    return days * SECONDS_PER_DAY + 3600 * this.hour + 60 * this.minute + this.second - this.offset;
  }

  take(byte: number): boolean {
    if (this.at === this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  hasDigit(): boolean {
    return this.at < this.end && (this.bytes[this.at] - ZERO) >>> 0 < 10;
  }

  number(fewest: number, most: number, least: number, greatest: number): number {
    const start = this.at;
    let value = 0;
    while (this.at - start < most && this.hasDigit()) value = 10 * value + this.bytes[this.at++] - ZERO;
    if (this.at - start < fewest || value < least || value > greatest) this.isSound = false;
    return value;
  }

  /** The position of the word that comes next, in any case. */
  word(words: readonly string[]): number {
    const comesNext = (word: string): boolean => {
      let index = 0;
      while (
        index < word.length &&
        (this.bytes[this.at + index] | LOWER_CASE) === (word.charCodeAt(index) | LOWER_CASE)
      )
        index++;
      return index === word.length && this.at + index <= this.end;
    };
    const found = words.findIndex(comesNext);
    if (found < 0) this.isSound = false;
    else this.at += words[found].length;
    return found;
  }

  fraction(): void {
    const start = this.at;
    this.nanos = this.number(1, 9, 0, 1e9);
    for (let digits = this.at - start; digits < 9; digits++) this.nanos *= 10;
  }

  zone(): void {
    if (this.take(Z)) return;
    const sign = this.take(PLUS) ? 1 : this.take(DASH) ? -1 : 0;
    if (sign === 0) return void this.word(["UTC"]);
    const hours = this.number(2, 2, 0, 23);
    this.offset = sign * (3600 * hours + (this.take(COLON) || this.hasDigit() ? 60 * this.number(2, 2, 0, 59) : 0));
  }

  /** A field after its separator, or of two digits without one. */
  next(isSeparated: boolean, least: number, greatest: number): number {
    return this.number(isSeparated ? 1 : 2, 2, least, greatest);
  }
}

/** Two digits, or a number over 99. */
function pairAt(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? 10 * tens + ones : 10_000;
}

/** The usual spelling has every field in a fixed place. */
function readsInPlace(text: Reader): boolean {
  const { bytes, at } = text;
  const isDate = text.end - at >= 19 && bytes[at + 4] === DASH && bytes[at + 7] === DASH;
  if (!isDate || (bytes[at + 10] !== T && bytes[at + 10] !== SPACE)) return false;
  if (bytes[at + 13] !== COLON || bytes[at + 16] !== COLON) return false;
  const year = (text.year = 100 * pairAt(bytes, at) + pairAt(bytes, at + 2));
  const month = (text.month = pairAt(bytes, at + 5));
  const day = (text.day = pairAt(bytes, at + 8));
  text.hour = pairAt(bytes, at + 11);
  text.minute = pairAt(bytes, at + 14);
  text.second = pairAt(bytes, at + 17);
  text.isSound =
    year < 10_000 && month > 0 && month < 13 && day > 0 && text.hour < 24 && text.minute < 60 && text.second < 60;
  text.at += 19;
  if (text.take(DOT) || text.take(COMMA)) text.fraction();
  return true;
}

function readIso(text: Reader): void {
  if (!readsInPlace(text) && !readsIsoFields(text)) return;
  text.take(SPACE);
  if (text.at < text.end) text.zone();
}

/** Says whether it found a time of day, which an offset may follow. */
function readsIsoFields(text: Reader): boolean {
  text.year = text.number(4, 4, 0, 9999);
  if (text.at < text.end) text.month = text.next(text.take(DASH) || text.take(SLASH), 1, 12);
  if (text.at < text.end) text.day = text.next(text.take(DASH) || text.take(SLASH), 1, 31);
  if (!text.take(T) && !text.take(SPACE)) return false;
  text.hour = text.next(true, 0, 23);
  if (text.take(COLON) || text.hasDigit()) text.minute = text.next(false, 0, 59);
  if (text.take(COLON) || text.hasDigit()) {
    text.second = text.next(false, 0, 59);
    if (text.take(DOT) || text.take(COMMA)) text.fraction();
  }
  return true;
}

const [SHORT_MONTHS, SHORT_DAYS] = [MONTH_NAMES, DAY_NAMES].map((names) => names.map((name) => name.slice(0, 3)));

type Step = (text: Reader) => unknown;

const DIRECTIVES: Record<string, Step> = {
  Y: (text) => (text.year = text.number(4, 4, 0, 9999)),
  y: (text) => (text.year = 1969 + ((text.number(2, 2, 0, 99) + 31) % 100)),
  m: (text) => (text.month = text.next(true, 1, 12)),
  d: (text) => (text.day = text.next(true, 1, 31)),
  j: (text) => (text.ordinal = text.number(1, 3, 1, 366)),
  H: (text) => (text.hour = text.next(true, 0, 23)),
  I: (text) => (text.hour += text.next(true, 1, 12) % 12),
  p: (text) => (text.hour = (text.hour % 12) + 12 * text.word(["AM", "PM"])),
  M: (text) => (text.minute = text.next(true, 0, 59)),
  S: (text) => (text.second = text.next(true, 0, 61)),
  f: (text) => text.fraction(),
  z: (text) => text.zone(),
  b: (text) => (text.month = text.word(SHORT_MONTHS) + 1),
  B: (text) => (text.month = text.word(MONTH_NAMES) + 1),
  a: (text) => text.word(SHORT_DAYS),
  A: (text) => text.word(DAY_NAMES),
};

function stepsOf(tokens: readonly string[]): Step[] {
  return tokens.flatMap((token, at): Step[] => {
    // As in Python, AM and PM only bear on the hour of a 12-hour clock.
    if (token === "%p" && tokens.includes("%H")) return [(text) => text.word(["AM", "PM"])];
    if (isDirective(token)) return [DIRECTIVES[token.at(-1) as string]];
    if (token === " ") return tokens[at - 1] === " " ? [] : [readSpaces];
    return [...Buffer.from(token)].map((byte) => (text) => (text.isSound &&= text.take(byte)));
  });
}

function readSpaces(text: Reader): void {
  text.isSound &&= text.take(SPACE);
  while (text.take(SPACE));
}

/** Stores `seconds * perSecond + ticks` as an int64, in two words. Every step is exact in floats. */
function storeTicks(words: Int32Array, row: number, seconds: number, perSecond: number, ticks: number): void {
  const upper = Math.floor(seconds / 2 ** 16);
  const low = (seconds - upper * 2 ** 16) * perSecond + ticks;
  const high = upper * perSecond + Math.floor(low / 2 ** 16);
  words[2 * row] = (high << 16) | (low & 0xffff);
  words[2 * row + 1] = Math.floor(high / 2 ** 16);
}

export function parseTime(setting: KernelSetting<Parsing>): Kernel {
  const { type, option } = setting;
  const steps = option.tokens ? stepsOf(option.tokens) : [readIso];
  const tick = type.kind === "timestamp" && type.unit === "ns" ? 1 : 1000;
  const farthest = 9_223_372_036 * tick;
  const text = new Reader();
  return byEntry(setting, (column, allocate) => {
    const { length } = column;
    const offsets = column.offsets as Int32Array;
    const values = allocate("int64", length);
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * length);
    const present = (allocate("uint8", length) as Uint8Array).fill(0);
    text.bytes = column.values as Uint8Array;
    for (let row = 0; row < length; row++) {
      if (!isValid(column, row)) continue;
      text.begin(offsets[row], offsets[row + 1]);
      for (const step of steps) step(text);
      const seconds = text.finish();
      const isTooFine = text.nanos % tick !== 0 && !Number.isNaN(seconds);
      if (Math.abs(seconds) < farthest && !isTooFine) {
        storeTicks(words, row, seconds, 1e9 / tick, text.nanos / tick);
        present[row] = 1;
      } else if (isTooFine || !option.coerces) {
        refuse(bytesOf(text.bytes).toString("utf8", offsets[row], offsets[row + 1]), seconds, isTooFine, option.format);
      }
    }
    return { type, length, validity: validityFrom(present, allocate), values };
  });
}

/** Returns only if the text stands for a missing time. */
function refuse(text: string, seconds: number, isTooFine: boolean, format: string | undefined): void {
  if (isTooFine) throw new DaskError(`${quote(text)} has nanoseconds. Use dd.toDatetime with { unit: "ns" }.`);
  if (!Number.isNaN(seconds))
    throw new DaskError(
      `${quote(text)} does not fit in timestamp[ns], which spans the years 1677 to 2262. Leave out the unit.`,
    );
  if (MISSING.test(text)) return;
  const spelling = format === undefined ? "ISO 8601" : `the format ${quote(format)}`;
  throw new DaskError(
    `${quote(text)} is not a time in ${spelling}. Give dd.toDatetime the right format, or { errors: "coerce" }.`,
  );
}
