// Converts a column to a wider type, which holds the same values.
import { bytesOf } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { nanosPerTick } from "../../values/time.ts";
import {
  type DataType,
  isSameType,
  isTimeType,
  TICKS_PER_SECOND,
  type TimeUnit,
  typeName,
} from "../../values/types.ts";
import { castColumnExactly } from "../elementwise/cast.ts";
import { isValid } from "../select/validity.ts";
import { missingColumn } from "./arrow-columns.ts";
import { castToDecimal } from "./decimal-column.ts";
import { labelsOf, toOrdered } from "./ordered.ts";

const JULIAN_DAY_OF_1970 = 2_440_588;
const NANOSECONDS_A_DAY = 86_400n * TICKS_PER_SECOND.ns;

/** A time lies outside the years that 64 bits of its new unit span. */
export class TimeOverflow extends DaskError {}

/** @param from What the column stands for, which may be more than its own type says: an int64 may be a duration. */
export function conform(column: Column, from: DataType, to: DataType): Column {
  if (from.kind === "null") return missingColumn(to, column.length);
  if (to.kind === "ordered") return isSameType(column.type, to) ? column : toOrdered(labelsOf(column), to);
  if (from.kind === "ordered") return { ...labelsOf(column), type: to };
  const children = column.children ?? [];
  if (from.kind === "list" && to.kind === "list") {
    return { ...column, type: to, children: [conform(children[0], from.item, to.item)] };
  }
  if (from.kind === "struct" && to.kind === "struct") {
    const positions = new Map(from.fields.map((field, i) => [field.name, i]));
    const fields = to.fields.map(({ name, type }) => {
      const i = positions.get(name);
      return i === undefined ? missingColumn(type, column.length) : conform(children[i], from.fields[i].type, type);
    });
    return { ...column, type: to, children: fields };
  }
  if (isTimeType(from) && "unit" in to) {
    const values = column.type.kind === "binary" ? int96Ticks(column, to.unit) : ticks(column, from, to);
    return { ...column, type: to, offsets: undefined, values };
  }
  if (to.kind === "decimal") return castToDecimal({ ...column, type: from }, to);
  return from.kind === to.kind ? { ...column, type: to } : castColumnExactly(column, to);
}

function ticks(column: Column, from: DataType, to: DataType): BigInt64Array {
  const values = column.values instanceof Int32Array ? BigInt64Array.from(column.values, BigInt) : column.values;
  const factor = nanosPerTick(from) / nanosPerTick(to);
  if (factor === 1n) return values as BigInt64Array;
  return (values as BigInt64Array).map((value, row) => {
    if (fitsInt64(value * factor) || !isValid(column, row)) return value * factor;
    throw new TimeOverflow(`A time that is ${value} in ${typeName(from)} is too far from 1970 for ${typeName(to)}.`);
  });
}

/** Each value is eight bytes of nanoseconds into the day, then four of Julian day. */
function int96Ticks(column: Column, unit: TimeUnit): BigInt64Array {
  const bytes = bytesOf(column.values);
  const divisor = TICKS_PER_SECOND.ns / TICKS_PER_SECOND[unit];
  const values = new BigInt64Array(column.length);
  for (let row = 0; row < values.length; row++) {
    if (!isValid(column, row)) continue;
    const day = BigInt(bytes.readInt32LE(12 * row + 8) - JULIAN_DAY_OF_1970);
    const nanoseconds = day * NANOSECONDS_A_DAY + bytes.readBigInt64LE(12 * row);
    const value = nanoseconds / divisor;
    if (value * divisor !== nanoseconds || !fitsInt64(value)) {
      throw new TimeOverflow(`An INT96 time, ${nanoseconds} ns from 1970, cannot be counted in 64 bits of ${unit}.`);
    }
    values[row] = value;
  }
  return values;
}

function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}
