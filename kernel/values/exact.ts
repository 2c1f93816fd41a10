// A long decimal, or a date that is more than its milliseconds, as plain data. A structured clone of the value
// itself would be rounded.
import { isPlainObject } from "../base/objects.ts";
import { dateOfNanos, isPlainDate, nanosOfDate, typeOfDate } from "./dates.ts";
import { Decimal, decimalText, magnitude, type Unscaled, unscaledOf } from "./decimal.ts";
import type { DataType } from "./types.ts";

export interface Exact {
  readonly type: DataType;
  /** A decimal's unscaled digits, or a time's nanoseconds since 1970. */
  readonly digits: bigint;
}

/** Gives nothing for any other value. */
export function toExact(value: unknown): Exact | undefined {
  if (value instanceof Decimal) {
    const [digits, scale] = unscaledOf(value) as Unscaled;
    return { type: { kind: "decimal", precision: Math.max(String(magnitude(digits)).length, scale), scale }, digits };
  }
  if (!(value instanceof Date) || isPlainDate(value) || Number.isNaN(value.getTime())) return undefined;
  return { type: typeOfDate(value), digits: nanosOfDate(value) };
}

export function fromExact({ type, digits }: Exact): Date | Decimal {
  return type.kind === "decimal" ? new Decimal(decimalText(digits, type.scale)) : dateOfNanos(digits, type);
}

export function isExact(value: unknown): value is Exact {
  return isPlainObject(value) && typeof value.digits === "bigint" && isPlainObject(value.type);
}
