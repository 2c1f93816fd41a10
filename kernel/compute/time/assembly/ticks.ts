// Turns the parts of a date or time into a column's value.
import { isMissing } from "../../runtime/assembly/layout";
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

/** Converts Parquet's INT96 times, and returns the first row that the unit cannot count, or `rows`. */
export function int96Ticks(times: usize, validity: usize, rows: i32, epoch: i32, nanosPerTick: i32, out: usize): i32 {
  const perDay = (SECONDS_PER_DAY * BILLION) / nanosPerTick;
  for (let row = 0; row < rows; row++, times += 12) {
    const days = <i64>load<i32>(times, 8) - epoch;
    const ofDay = load<i64>(times) / nanosPerTick;
    const ticks = days * perDay + ofDay;
    store<i64>(out + (row << 3), ticks);
    // A sum that wrapped around is off by two to the 64, far more than floats round by.
    const hasWrapped = abs(<f64>days * <f64>perDay + <f64>ofDay - <f64>ticks) > 1e18;
    if ((hasWrapped || ofDay * nanosPerTick != load<i64>(times)) && !isMissing(validity, row)) return row;
  }
  return rows;
}
