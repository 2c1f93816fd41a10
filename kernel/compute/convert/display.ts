// Columns as text for people to read, with every digit that they hold.
import { inspect } from "node:util";
import type { Column } from "../../values/column.ts";
import { decimalText } from "../../values/decimal.ts";
import { floorDivide, fractionText, nanosPerTick, NS_PER_DAY, NS_PER_MS, NS_PER_SECOND } from "../../values/time.ts";
import { type DataType, TICKS_PER_SECOND } from "../../values/types.ts";
import { isUtc, offsetText, zoneNamed } from "../../values/zones.ts";
import { digitsAt } from "../decimal/arithmetic.ts";
import { isValid } from "../select/validity.ts";
import { readerOf } from "./to-values.ts";

/** A missing value is `null`. */
export function displayColumn(column: Column): (string | null)[] {
  const show = displayerOf(column);
  return Array.from({ length: column.length }, (_, row) => (isValid(column, row) ? show(row) : null));
}

/** For the rows that are present. */
export function displayerOf(column: Column): (row: number) => string {
  const { type, values } = column;
  const read = readerOf(column);
  switch (type.kind) {
    case "string":
      return read as (row: number) => string;
    case "date":
      return (row) => (read(row) as Date).toISOString().split("T")[0];
    case "timestamp":
      return (row) => timestampText(read(row) as Date, values[row] as bigint, type);
    case "duration":
      return (row) => durationText((values[row] as bigint) * nanosPerTick(type));
    case "decimal":
      return (row) => decimalText(digitsAt(column, row), type.scale);
    case "float32":
      return (row) => shortestFloat32(values[row] as number);
    case "binary":
    case "list":
    case "struct":
      return (row) => inspect(read(row), { breakLength: Infinity, compact: true, maxArrayLength: 20 });
    default:
      return (row) => String(read(row));
  }
}

/** A time with a zone is shown as the clocks there read. */
function timestampText(date: Date, ticks: bigint, type: DataType & { kind: "timestamp" }): string {
  const perSecond = TICKS_PER_SECOND[type.unit];
  const seconds = floorDivide(ticks, perSecond);
  const offset = type.zone === null ? 0 : zoneNamed(type.zone).offsetAt(Number(seconds));
  const clock = new Date(date.getTime() + 1000 * offset).toISOString().slice(0, -5).replace("T", " ");
  const suffix = type.zone === null ? "" : isUtc(type.zone) ? "Z" : offsetText(offset);
  return clock + fractionText((ticks - seconds * perSecond) * nanosPerTick(type)) + suffix;
}

function durationText(nanos: bigint): string {
  const size = nanos < 0n ? -nanos : nanos;
  const clock = new Date(Number((size % NS_PER_DAY) / NS_PER_MS)).toISOString().slice(11, 19);
  return `${nanos < 0n ? "-" : ""}${size / NS_PER_DAY} days ${clock}${fractionText(size % NS_PER_SECOND)}`;
}

function shortestFloat32(value: number): string {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value));
}
