// Columns as text for people to read, with every digit that they hold.
import { inspect } from "node:util";
import type { Column } from "./column.ts";
import { decimalText, readerOf } from "./convert.ts";
import { floorDivide, nanosPerTick } from "./time.ts";
import { type DataType, TICKS_PER_SECOND } from "./types.ts";
import { isValid } from "./validity.ts";

/** A missing value is `null`. */
export function displayColumn(column: Column): (string | null)[] {
  const show = displayerOf(column);
  return Array.from({ length: column.length }, (_, row) => (isValid(column, row) ? show(row) : null));
}

function displayerOf(column: Column): (row: number) => string {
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
      return (row) => `${values[row]} ${type.unit}`;
    case "decimal":
      return (row) => decimalText(values as BigInt64Array, row, type.scale);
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

function timestampText(date: Date, ticks: bigint, type: DataType & { kind: "timestamp" }): string {
  const perSecond = TICKS_PER_SECOND[type.unit];
  const nanos = (ticks - floorDivide(ticks, perSecond) * perSecond) * nanosPerTick(type);
  const fraction = `.${String(nanos).padStart(9, "0")}`.replace(/(000)+$/, "").replace(/\.$/, "");
  return `${date.toISOString().slice(0, -5).replace("T", " ")}${fraction}${type.zone === null ? "" : "Z"}`;
}

function shortestFloat32(value: number): string {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value));
}
