// Converts a column to a wider type, which holds the same values.
import { bytesOf } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { allocate } from "../../values/numeric-types.ts";
import { nanosPerTick, NS_PER_DAY } from "../../values/time.ts";
import { type DataType, INT32, INT64, isSameType, isTimeType, type TimeUnit, typeName } from "../../values/types.ts";
import { castColumn, castColumnExactly, firstRowWhere } from "../elementwise/cast.ts";
import { apply, input } from "../elementwise/ir.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput } from "../runtime/column-inputs.ts";
import type { TimeKernels } from "../time/kernels.ts";
import { missingColumn } from "./arrow-columns.ts";
import { castToDecimal } from "./decimal-column.ts";
import { evaluateColumn } from "./evaluate.ts";
import { labelsOf, toOrdered } from "./ordered.ts";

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
  if (isTimeType(from) && "unit" in to)
    return column.type.kind === "binary" ? fromInt96(column, to) : inUnit(column, from, to);
  if (to.kind === "decimal") return castToDecimal({ ...column, type: from }, to);
  return from.kind === to.kind ? { ...column, type: to } : castColumnExactly(column, to);
}

function inUnit(column: Column, from: DataType, to: DataType): Column {
  const ticks = castColumn({ ...column, type: column.values instanceof Int32Array ? INT32 : INT64 }, to);
  const operands = [input(0, "int64"), nanosPerTick(from) / nanosPerTick(to)];
  if (operands[1] === 1n) return ticks;
  const row = firstRowWhere(apply("mulOverflows", operands), ticks, allocate);
  if (row < 0) return evaluateColumn(apply("mul", operands), ticks, to);
  const time = `A time that is ${ticks.values[row]} in ${typeName(from)}`;
  throw new TimeOverflow(`${time} is too far from 1970 for ${typeName(to)}.`);
}

const JULIAN_DAY_OF_1970 = 2_440_588;

/** Each value is eight bytes of nanoseconds into the day, then four of Julian day. */
function fromInt96(column: Column, type: DataType & { unit: TimeUnit }): Column {
  using arena = new Arena<TimeKernels>();
  const { length, validity } = column;
  const times = [arena.input(column.values), validityInput(arena, column, 0, length), length, JULIAN_DAY_OF_1970];
  const values = arena.output(allocate("int64", length), (out) => {
    const row = arena.exports.int96Ticks(...times, Number(nanosPerTick(type)), out);
    if (row === length) return;
    const time = bytesOf(column.values).subarray(12 * row);
    const nanos = BigInt(time.readInt32LE(8) - JULIAN_DAY_OF_1970) * NS_PER_DAY + time.readBigInt64LE();
    throw new TimeOverflow(`An INT96 time, ${nanos} ns from 1970, cannot be counted in 64 bits of ${type.unit}.`);
  });
  return { type, length, validity, values };
}
