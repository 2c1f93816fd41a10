// `astype`.
import { DaskError, quote, unknownName } from "../../base/errors.ts";
import { conform } from "../../compute/convert/conform.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import { castToText } from "../../compute/convert/to-text.ts";
import { castColumn, firstRowWhere } from "../../compute/elementwise/cast.ts";
import { input } from "../../compute/elementwise/ir.ts";
import { misfits } from "../../compute/elementwise/misfits.ts";
import { encodeDictionary } from "../../compute/hash/categories.ts";
import { parseNumbers } from "../../compute/text/numbers.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { parseDecimal, rescaled } from "../../values/decimal.ts";
import { isFloat, isNumericType, NUMERIC_TYPES } from "../../values/numeric-types.ts";
import { isInteger } from "../../values/promotion.ts";
import { parseDuration } from "../../values/time.ts";
import { type DataType, dtypeName, FLOAT64, INT64, isLongDecimal, STRING, typeName } from "../../values/types.ts";
import { type Bound, castTo } from "./bound.ts";
import { byKernel, isNull, isNumeric } from "./build.ts";
import { fallible } from "./checks.ts";
import { asFloat, decimalType, isDecimal, shortDigits, toDecimal } from "./decimals.ts";
import { byEntry, type Kernel, type KernelSetting } from "./kernel.ts";
import { castInRange } from "./numbers.ts";
import { datesOf, instantText, toDatetime } from "./time/rules.ts";
import { isInstant, isTime, ticksIn } from "./time/ticks.ts";

const CAST_TARGETS = [...NUMERIC_TYPES, "string", "category", "date", "timestamp", "duration"] as const;

export type CastTarget = (typeof CAST_TARGETS)[number] | `decimal[${number},${string}]`;

export function castTargetType(target: CastTarget): DataType {
  const [, precision, scale] = /^decimal\[(\d+), *(\d+)\]$/.exec(target) ?? [];
  if (precision) return decimalType(Number(precision), Number(scale));
  const name = CAST_TARGETS.find((each) => each === target);
  if (!name) throw unknownName("type", target, [...CAST_TARGETS, "decimal[10, 2]"]);
  if (name === "category") return { kind: "string", isCategory: true };
  if (name === "duration") return { kind: name, unit: "us" };
  return name === "timestamp" ? { kind: name, unit: "us", zone: null } : { kind: name };
}

export function astype([arg]: readonly Bound[], target: CastTarget): Bound {
  const type = castTargetType(target);
  if (isNull(arg)) return { ...arg, type };
  if (dtypeName(arg.type) === target && arg.kind !== "literal") return arg;
  const converted = type.kind === "string" ? toText(arg, type) : convert(arg, type);
  if (converted) return converted;
  const hint = isNumeric(arg) && type.kind === "timestamp" ? ' Use dd.toDatetime(x, { unit: "s" }).' : "";
  throw new DaskError(`${typeName(arg.type)} cannot be converted to ${target}.${hint}`);
}

function toText(arg: Bound, type: DataType): Bound {
  if (arg.type.kind === "string") return byKernel("recode", type, [arg]);
  return dtypeName(type) === "category" ? toText(formatted(arg), type) : formatted(arg);
}

function formatted(arg: Bound): Bound {
  const { type } = arg;
  if (isNumericType(type.kind) && isInteger(type.kind) && type.kind !== "uint64")
    return byKernel("integerText", STRING, [castTo(INT64, arg)]);
  if (type.kind === "decimal" && !isLongDecimal(type) && type.scale >= 0)
    return byKernel("integerText", STRING, [shortDigits(arg)], type.scale);
  if (isInstant(arg) && arg.kind !== "literal") return instantText(arg);
  // Bytes, also within lists and structs, may not be UTF-8.
  return isNumeric(arg) ? byKernel("convert", STRING, [arg]) : parsed(arg, STRING);
}

function convert(arg: Bound, type: DataType): Bound | undefined {
  const isString = arg.type.kind === "string";
  if (type.kind === "date" || type.kind === "timestamp") {
    const time = isString ? toDatetime([arg], {}) : arg;
    if (!isInstant(time)) return undefined;
    if (type.kind === "date") return datesOf(time);
    return isString ? time : castTo(type, ticksIn(time, type));
  }
  if (isString) return type.kind === "float32" ? castInRange(type, parsed(arg, FLOAT64)) : parsed(arg, type);
  if (type.kind === "decimal") {
    if (isFloat(arg.type.kind)) return parsed(arg, type);
    if (arg.type.kind === "bool") return toDecimal(castTo(INT64, arg), type);
    return isNumeric(arg) || isDecimal(arg) ? toDecimal(arg, type) : undefined;
  }
  if (!isNumericType(type.kind)) return undefined;
  if (isDecimal(arg))
    return isFloat(type.kind) || type.kind === "bool" ? castTo(type, asFloat(arg)) : parsed(arg, type);
  if (isTime(arg)) return type.kind === "int64" ? ticksIn(arg, arg.type) : undefined;
  return isNumeric(arg) ? castInRange(type, arg) : undefined;
}

function parsed(arg: Bound, type: DataType): Bound {
  return fallible(byKernel(type.kind === "decimal" ? "parseDecimals" : "convert", type, [arg]));
}

export const CONVERSION_KERNELS = {
  /** Converts by way of text, which holds every digit. */
  convert(setting: KernelSetting): Kernel {
    const { type } = setting;
    const parse = type.kind === "string" ? (text: string): string => text : parserFor(type);
    return byEntry(setting, (column, allocate) => {
      const numbers = column.type.kind === "string" && plainNumbers(column, type, parse, allocate);
      if (numbers) return numbers;
      const values = castToText(column).map((text) => (text === null ? null : parse(text)));
      return { ...columnFromList(values, type.kind === "duration" ? INT64 : type), type };
    });
  },

  /** From the type in the option to a wider one. */
  conform({ type, option: from }: KernelSetting<DataType>): Kernel {
    return ([column]) => conform(column, from, type);
  },

  /** Between string and category. */
  recode({ type, allocate }: KernelSetting): Kernel {
    return ([column]) => {
      if (dtypeName(type) === "string" || column.dictionary) return { ...column, type };
      return { ...encodeDictionary(column, allocate), type };
    };
  },
};

/** Gives nothing if a row needs the slow way, which also words the errors. */
function plainNumbers(
  text: Column,
  type: DataType,
  parse: (text: string) => unknown,
  allocate: Allocate,
): Column | undefined {
  if (type.kind === "float64") return parseNumbers(text, undefined, allocate, parse);
  if (!isNumericType(type.kind) || !isInteger(type.kind)) return undefined;
  const integers = parseNumbers(text, 0, allocate);
  const test = misfits(input(0, "int64"), type.kind);
  if (!integers || (test && firstRowWhere(test, integers, allocate) >= 0)) return undefined;
  return castColumn(integers, type, allocate);
}

function parserFor({ kind }: DataType): (text: string) => unknown {
  return (text) => {
    const value = kind === "duration" ? parseMicroseconds(text) : parseNumber(text.trim().toLowerCase(), kind);
    if (value === undefined) throw new DaskError(`${quote(text)} cannot be read as ${kind}.`);
    return value;
  };
}

function parseMicroseconds(text: string): bigint | undefined {
  const nanos = parseDuration(text);
  return nanos !== undefined && nanos % 1000n === 0n ? nanos / 1000n : undefined;
}

function parseNumber(word: string, kind: string): unknown {
  if (kind === "bool" && (word === "true" || word === "false")) return word === "true";
  const unscaled = isFloat(kind) ? undefined : parseDecimal(word);
  if (unscaled) return rescaled(unscaled, 0);
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(word))
    return Number.isFinite(Number(word)) ? Number(word) : undefined;
  if (/^[+-]?inf(inity)?$/.test(word)) return word.startsWith("-") ? -Infinity : Infinity;
  return word === "nan" && isFloat(kind) ? null : undefined;
}
