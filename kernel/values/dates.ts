// Dates that remember what a `Date` has no room for: digits finer than a millisecond, a zone, or that they are a day.
import { inspect, type InspectOptionsStylized } from "node:util";
import { DaskError } from "../base/errors.ts";
import { floorDivide, fractionText, MS_PER_DAY, NS_PER_MS } from "./time.ts";
import type { DataType } from "./types.ts";

export const DATE_SETTERS = Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith("set"));

const TIMESTAMP: DataType = { kind: "timestamp", unit: "ms", zone: null };

/** A time between two milliseconds. Setting any of its parts drops the finer digits. */
class PreciseDate extends Date {
  #nanos = 0;

  /** The constructor stays that of `Date`, since libraries copy a date by calling its own. */
  static at(ms: number, nanos: number): Date {
    const date = new PreciseDate(ms);
    date.#nanos = nanos;
    return date;
  }

  static nanosOf(date: Date): number {
    return #nanos in date ? date.#nanos : 0;
  }

  override toJSON(): string {
    return this.#nanos === 0 ? super.toJSON() : isoText(this);
  }

  [inspect.custom](_: number, options: InspectOptionsStylized): string {
    return options.stylize(this.toJSON() ?? "Invalid Date", "date");
  }

  static {
    for (const name of DATE_SETTERS) {
      const set = Reflect.get(Date.prototype, name) as (...parts: number[]) => number;
      function value(this: PreciseDate, ...parts: number[]): number {
        this.#nanos = 0;
        return set.apply(this, parts);
      }
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }
}

/** Its subclasses add their private fields to the object that they are given. */
const Given = function (object: object): object {
  return object;
} as unknown as new (object: object) => object;

/** Notes a column's type on a date, which keeps its prototype and so still equals any other date of that time. */
class Origin extends Given {
  readonly #type: DataType;

  constructor(date: Date, type: DataType) {
    super(date);
    this.#type = type;
  }

  static of(date: object): DataType | undefined {
    return #type in date ? date.#type : undefined;
  }
}

/** @param nanos Those past the millisecond. */
export function dateAt(ms: number, nanos: number, type: DataType): Date {
  const date = nanos === 0 ? new Date(ms) : PreciseDate.at(ms, nanos);
  if (Number.isNaN(date.getTime())) throw new DaskError(`A time ${ms} ms from 1970 is beyond what a Date can hold.`);
  if (type.kind !== "timestamp" || type.zone !== null) new Origin(date, type);
  return date;
}

export function dateOfNanos(nanos: bigint, type: DataType): Date {
  const ms = floorDivide(nanos, NS_PER_MS);
  return dateAt(Number(ms), Number(nanos - ms * NS_PER_MS), type);
}

/** The nanoseconds past the date's millisecond. */
export function finerDigits(date: Date): number {
  return PreciseDate.nanosOf(date);
}

export function nanosOfDate(date: Date): bigint {
  return BigInt(date.getTime()) * NS_PER_MS + BigInt(finerDigits(date));
}

/** The type of the column that it came from, if that has days or a zone. */
export function originOf(date: Date): DataType {
  return Origin.of(date) ?? TIMESTAMP;
}

/** Whether it is a `Date` and no more. */
export function isPlainDate(date: Date): boolean {
  return !(date instanceof PreciseDate) && originOf(date) === TIMESTAMP;
}

/** The unit is the coarsest that has its digits, which leaves the widest range for the dates beside it. */
export function typeOfDate(date: Date): DataType {
  const [nanos, origin] = [finerDigits(date), originOf(date)];
  if (origin.kind !== "timestamp") return date.getTime() % MS_PER_DAY === 0 ? origin : TIMESTAMP;
  const unit = nanos === 0 ? "ms" : nanos % 1000 === 0 ? "us" : "ns";
  return unit === origin.unit ? origin : { kind: "timestamp", unit, zone: origin.zone };
}

/** As `toISOString`, with the finer digits. */
export function isoText(date: Date): string {
  const [text, nanos] = [date.toISOString(), finerDigits(date)];
  return nanos === 0 ? text : `${text.slice(0, -5)}${fractionText(BigInt(date.getUTCMilliseconds() * 1e6 + nanos))}Z`;
}
