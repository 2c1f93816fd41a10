// Time zones, from Intl. Times are whole seconds since 1970, and an offset is the seconds that clocks are ahead of UTC.
import { DaskError, quote } from "../base/errors.ts";
import { SECONDS_PER_DAY } from "./time.ts";

/** Days share the cache's places by their low bits, so no two days within 179 years do. */
export const CACHED_DAYS = 1 << 16;
const LATEST_SECOND = 8.64e12;

/** A day's first offset, the second of that day at which it changes, and the offset after. */
export type DayOffsets = readonly [before: number, change: number, after: number];

export function isUtc(zone: string): boolean {
  return /^(UTC|Etc\/UTC|Z|[+-]00:?00)$/i.test(zone);
}

export function offsetText(offset: number): string {
  const [hours, minutes, seconds] = new Date(1000 * Math.abs(offset)).toISOString().slice(11, 19).split(":");
  return (offset < 0 ? "-" : "+") + (seconds === "00" ? [hours, minutes] : [hours, minutes, seconds]).join(":");
}

function parseOffset(text: string): number | undefined {
  const match = /^([+-])([01]\d|2[0-3]):?([0-5]\d)(?::(\d\d))?$/.exec(text);
  if (!match) return undefined;
  const [, sign, hours, minutes, seconds = 0] = match;
  return (sign === "-" ? -1 : 1) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

/** Intl takes microseconds to answer, so it is asked about each day once. No zone changes twice in a day. */
export class Zone {
  readonly #ask: (second: number) => number;
  /** For each place: the day, and its `DayOffsets`. */
  readonly #days = new Int32Array(4 * CACHED_DAYS).fill(-(2 ** 31));

  constructor(readonly name: string) {
    const fixed = isUtc(name) ? 0 : parseOffset(name);
    this.#ask = fixed === undefined ? askingIntl(name) : () => fixed;
  }

  offsetAt(second: number): number {
    const day = Math.floor(second / SECONDS_PER_DAY) | 0;
    const place = this.#placeOf(day);
    const days = this.#days;
    return second - day * SECONDS_PER_DAY < days[place + 2] ? days[place + 1] : days[place + 3];
  }

  offsetsOn(day: number): DayOffsets {
    const place = this.#placeOf(day);
    return [this.#days[place + 1], this.#days[place + 2], this.#days[place + 3]];
  }

  /** The offset of the first instant at which clocks read `wall`, if they ever do. */
  earliestOffset(wall: number): number | undefined {
    return this.#fitting(wall, -SECONDS_PER_DAY) ?? this.#fitting(wall, SECONDS_PER_DAY);
  }

  latestOffset(wall: number): number | undefined {
    return this.#fitting(wall, SECONDS_PER_DAY) ?? this.#fitting(wall, -SECONDS_PER_DAY);
  }

  /** The instant at which clocks jumped over `wall`. */
  jumpOver(wall: number): number {
    return firstChange((second) => this.offsetAt(second), wall - SECONDS_PER_DAY, wall + SECONDS_PER_DAY);
  }

  #fitting(wall: number, distance: number): number | undefined {
    const offset = this.offsetAt(wall + distance);
    return this.offsetAt(wall - offset) === offset ? offset : undefined;
  }

  #placeOf(day: number): number {
    const place = 4 * (day & (CACHED_DAYS - 1));
    if (this.#days[place] !== day) this.#days.set(this.#survey(day), place);
    return place;
  }

  #survey(day: number): number[] {
    const [start, end] = [day * SECONDS_PER_DAY, (day + 1) * SECONDS_PER_DAY];
    const [before, after] = [this.#ask(start), this.#ask(end)];
    return [day, before, before === after ? 0 : firstChange(this.#ask, start, end) - start, after];
  }
}

function firstChange(offsetAt: (second: number) => number, start: number, end: number): number {
  const before = offsetAt(start);
  while (end - start > 1) {
    const middle = Math.floor((start + end) / 2);
    if (offsetAt(middle) === before) start = middle;
    else end = middle;
  }
  return end;
}

function askingIntl(timeZone: string): (second: number) => number {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", timeZoneName: "longOffset" });
  } catch {
    throw new DaskError(`There is no time zone ${quote(timeZone)}. Use a name such as "Europe/Paris", or "+01:00".`);
  }
  return (second) => {
    const text = format.format(1000 * Math.max(-LATEST_SECOND, Math.min(second, LATEST_SECOND)));
    return parseOffset(text.slice(text.indexOf("GMT") + 3)) ?? 0;
  };
}

const zones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
  // Intl would take a missing name for the computer's zone.
  if (typeof name !== "string") throw new DaskError('Expected the name of a time zone, such as "Europe/Paris".');
  if (!zones.has(name)) zones.set(name, new Zone(name));
  return zones.get(name) as Zone;
}

/** Names the zone's offset at an instant as "CEST", where English has such an abbreviation, and else as "UTC+02:00". */
export function abbreviationAt(timeZone: string, second: number): string {
  const names = (/^[+-]/.test(timeZone) ? [] : ["en-US", "en-GB", "en-AU", "en-IN"]).map((locale) =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" }).format(1000 * second).replace(/.* /, ""),
  );
  return names.find((name) => /^[A-Z]+$/.test(name)) ?? `UTC${offsetText(zoneNamed(timeZone).offsetAt(second))}`;
}
