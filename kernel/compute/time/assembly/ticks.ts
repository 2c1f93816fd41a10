// Turns the parts of a date or time into a column's value.
import { SECONDS_PER_DAY } from "./calendar";

const BILLION: i64 = 1_000_000_000;

/** What came of parsing a time. The first two are also the flags of a missing and a present value. */
export enum Outcome {
  NoTime,
  Stored,
  TooFine,
  TooFar,
}

/** Is -1 if there is no such time of day. */
export function secondsOfDay(hour: i32, minute: i32, second: i32): i32 {
  return hour < 24 && minute < 60 && second < 60 ? hour * 3600 + minute * 60 + second : -1;
}

/** @param ticksPerSecond For timestamps: a million or a billion. For dates: 0. */
export function storeTime(target: usize, days: i32, ofDay: i32, nanoseconds: u32, ticksPerSecond: i32): Outcome {
  if (ticksPerSecond == 0) {
    store<i32>(target, days);
    return Outcome.Stored;
  }
  const seconds = <i64>days * SECONDS_PER_DAY + ofDay;
  const isFine = ticksPerSecond == BILLION;
  store<i64>(target, seconds * ticksPerSecond + (isFine ? nanoseconds : nanoseconds / 1000));
  if (isFine) return abs(seconds) < i64.MAX_VALUE / BILLION ? Outcome.Stored : Outcome.TooFar;
  return nanoseconds % 1000 == 0 ? Outcome.Stored : Outcome.TooFine;
}
