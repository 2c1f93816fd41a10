// `strftime`, straight into bytes.
import { checkExtent } from "../../../compute/select/take.ts";
import { isValid } from "../../../compute/select/validity.ts";
import {
  civilDate,
  dayOf,
  dayOfWeek,
  dayOfYear,
  isoWeek,
  monthOf,
  thursdayOf,
  yearOf,
} from "../../../values/calendar.ts";
import { SECONDS_PER_DAY } from "../../../values/time.ts";
import { isUtc, offsetText } from "../../../values/zones.ts";
import type { Kernel, KernelSetting } from "../kernel.ts";
import { DAY_NAMES, FORMATTED, isDirective, MONTH_NAMES, tokensOf } from "./directives.ts";

/** One row's wall time. */
class Clock {
  days = 0;
  date = 0;
  /** Since midnight. */
  seconds = 0;
  nanos = 0;
  offset = 0;
}

/** Returns where it stopped. */
type Writer = (bytes: Uint8Array, at: number, clock: Clock) => number;

/** No token is written in more bytes than this. */
const LONGEST_TOKEN = 16;
const [ZERO, DOT] = Buffer.from("0.");

const hourOf = (clock: Clock): number => (clock.seconds / 3600) | 0;
const weeksFrom = (firstDay: number, { days }: Clock): number =>
  ((dayOfYear(days) + 6 - dayOfWeek(days - firstDay)) / 7) | 0;

const NUMBERS: Record<string, readonly [width: number, read: (clock: Clock) => number]> = {
  Y: [4, (clock) => yearOf(clock.date)],
  y: [2, (clock) => Math.abs(yearOf(clock.date)) % 100],
  m: [2, (clock) => monthOf(clock.date)],
  d: [2, (clock) => dayOf(clock.date)],
  j: [3, (clock) => dayOfYear(clock.days)],
  H: [2, hourOf],
  I: [2, (clock) => hourOf(clock) % 12 || 12],
  M: [2, (clock) => ((clock.seconds / 60) | 0) % 60],
  S: [2, (clock) => clock.seconds % 60],
  f: [6, (clock) => (clock.nanos / 1000) | 0],
  u: [1, (clock) => dayOfWeek(clock.days) + 1],
  w: [1, (clock) => dayOfWeek(clock.days + 1)],
  U: [2, (clock) => weeksFrom(6, clock)],
  W: [2, (clock) => weeksFrom(0, clock)],
  G: [4, (clock) => yearOf(civilDate(thursdayOf(clock.days)))],
  V: [2, (clock) => isoWeek(clock.days)],
};

const WORDS: Record<string, (clock: Clock) => string> = {
  B: (clock) => MONTH_NAMES[monthOf(clock.date) - 1],
  b: (clock) => WORDS.B(clock).slice(0, 3),
  A: (clock) => DAY_NAMES[dayOfWeek(clock.days)],
  a: (clock) => WORDS.A(clock).slice(0, 3),
  p: (clock) => (hourOf(clock) < 12 ? "AM" : "PM"),
  e: (clock) => String(dayOf(clock.date)).padStart(2),
};

function numberWriter(width: number, read: (clock: Clock) => number): Writer {
  const limit = 10 ** width;
  return (bytes, at, clock) => {
    let value = read(clock);
    if (value < 0) bytes[at++] = "-".charCodeAt(0);
    value = Math.abs(value) | 0;
    const end = at + (value < limit ? width : String(value).length);
    for (let digit = end - 1; digit >= at; digit--, value = (value / 10) | 0) bytes[digit] = ZERO + (value % 10);
    return end;
  };
}

/** A word's characters are its bytes. */
function wordWriter(read: (clock: Clock) => string): Writer {
  return (bytes, at, clock) => {
    const word = read(clock);
    for (let index = 0; index < word.length; index++) bytes[at++] = word.charCodeAt(index);
    return at;
  };
}

/** Names an offset as "+0200" or as "CEST", where English has such an abbreviation. */
function zoneReader(letter: string, timeZone: string | null): (clock: Clock) => string {
  const names = new Map<number, string>();
  const nameOf = ({ days, seconds, offset }: Clock): string => {
    if (timeZone === null) return "";
    if (letter === ":") return isUtc(timeZone) ? "Z" : offsetText(offset, ":");
    if (letter === "z") return offsetText(offset, "");
    const instant = 1000 * (days * SECONDS_PER_DAY + seconds - offset);
    const spellings = (/^[+-]/.test(timeZone) ? [] : ["en-US", "en-GB", "en-AU", "en-IN"]).map((locale) =>
      new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" }).format(instant).replace(/.* /, ""),
    );
    return spellings.find((name) => /^[A-Z]+$/.test(name)) ?? `UTC${offsetText(offset, ":")}`;
  };
  return (clock) => {
    if (!names.has(clock.offset)) names.set(clock.offset, nameOf(clock));
    return names.get(clock.offset) as string;
  };
}

const FRACTIONS = [1e6, 1e3, 1].map((tick, at) => numberWriter(3 * (at + 1), (clock) => clock.nanos / tick));

/** As many threes of digits as are needed. */
const writeFraction: Writer = (bytes, at, clock) => {
  if (clock.nanos === 0) return at;
  bytes[at] = DOT;
  return FRACTIONS[clock.nanos % 1e6 === 0 ? 0 : clock.nanos % 1000 === 0 ? 1 : 2](bytes, at + 1, clock);
};

/** What a timestamp is converted to text by. The last two tokens are no directives of strftime's. */
export const TIMESTAMP_TOKENS = [...tokensOf("%F %T", FORMATTED), "%.", "%:"];

function writerOf(token: string, zone: string | null): Writer {
  const letter = token.at(-1) as string;
  const itself = Buffer.from(token).toString("latin1");
  if (!isDirective(token)) return wordWriter(() => itself);
  if (letter === ".") return writeFraction;
  if (letter in NUMBERS) return numberWriter(token.includes("-") ? 1 : NUMBERS[letter][0], NUMBERS[letter][1]);
  return wordWriter(WORDS[letter] ?? zoneReader(letter, zone));
}

/** Takes the wall time's seconds, its nanoseconds and its offset. */
export function formatTime({
  type,
  option,
  allocate,
}: KernelSetting<{ tokens: string[]; zone: string | null }>): Kernel {
  const writers = option.tokens.map((token) => writerOf(token, option.zone));
  const clock = new Clock();
  return ([walls, nanos, ahead]) => {
    const { length, validity } = walls;
    const seconds = walls.values as Float64Array;
    const bytes = allocate("uint8", checkExtent(length * LONGEST_TOKEN * writers.length)) as Uint8Array;
    const offsets = allocate("int32", length + 1) as Int32Array;
    let at = (offsets[0] = 0);
    for (let row = 0; row < length; offsets[++row] = at) {
      if (!isValid(walls, row)) continue;
      clock.days = Math.floor(seconds[row] / SECONDS_PER_DAY) | 0;
      clock.date = civilDate(clock.days);
      clock.seconds = (seconds[row] - clock.days * SECONDS_PER_DAY) | 0;
      clock.nanos = nanos.values[row] as number;
      clock.offset = ahead.values[row] as number;
      for (const write of writers) at = write(bytes, at, clock);
    }
    return { type, length, validity, offsets, values: bytes.subarray(0, at) };
  };
}
