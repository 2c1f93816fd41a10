// The column type that JavaScript values call for.
import { DaskError } from "../../base/errors.ts";
import { Opaque, refuseOpaque } from "../../base/opaque.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import { typeOfDate } from "../../values/dates.ts";
import { Decimal, unscaledOf } from "../../values/decimal.ts";
import { nanosPerTick } from "../../values/time.ts";
import { BOOL, type DataType, type Field, FLOAT64, INT64, NULL, STRING, typeName } from "../../values/types.ts";
import { cappedDecimal, commonDecimal } from "./decimal-column.ts";

export const UNKNOWN: DataType = { kind: "unknown" };

const UINT64: DataType = { kind: "uint64" };
/** Floats that were all safe integers. Beside a bigint, they are the short values of a column of integers. */
const WHOLE_FLOATS = { kind: "float64", areWhole: true } as DataType;
/** Of two of these, the later holds the values of both, if any type does. */
const NUMBERS = ["whole floats", "int64", "uint64", "float64"];

const DEEPEST_NESTING = 64;

export function isMissing(value: unknown): boolean {
  if (typeof value === "number") return Number.isNaN(value);
  if (typeof value !== "object") return value === undefined;
  return value === null || (value instanceof Date && Number.isNaN(value.getTime()));
}

/**
 * The narrowest type that holds all of the values, which is unknown where none is present.
 * @param whole The type for whole numbers.
 * @param beside The type of other values of their column. Where that has decimals, numbers are short decimals.
 */
export function inferType(values: readonly unknown[], whole: "int64" | "float64", beside = UNKNOWN): DataType {
  const type = typeOfList(values, whole, beside, 0);
  return hasDecimals(type) ? typeOfList(values, whole, type, 0) : type;
}

function hasDecimals(type: DataType): boolean {
  if (type.kind === "list") return hasDecimals(type.item);
  return type.kind === "struct" ? type.fields.some((field) => hasDecimals(field.type)) : type.kind === "decimal";
}

function typeOfList(values: readonly unknown[], whole: "int64" | "float64", beside: DataType, depth: number): DataType {
  if (depth > DEEPEST_NESTING) throw new DaskError(`The values are nested more than ${DEEPEST_NESTING} deep.`);
  let type = UNKNOWN;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    // Most values are like those before them.
    if (typeof value === "string" ? type === STRING : typeof value === "number" && type === FLOAT64) continue;
    if ((type === INT64 || type === WHOLE_FLOATS) && Number.isSafeInteger(value)) continue;
    type = commonType(type, typeOfValue(value, whole, beside, depth));
  }
  return type;
}

function typeOfValue(value: unknown, whole: "int64" | "float64", beside: DataType, depth: number): DataType {
  if (isMissing(value)) return UNKNOWN;
  if (typeof value === "number") {
    if (beside.kind === "decimal") return typeOfDecimal(value);
    return !Number.isSafeInteger(value) ? FLOAT64 : whole === "int64" ? INT64 : WHOLE_FLOATS;
  }
  if (typeof value === "string") return STRING;
  if (typeof value === "boolean") return BOOL;
  if (typeof value === "bigint") return value >= 2n ** 63n ? UINT64 : INT64;
  if (value instanceof Date) return typeOfDate(value);
  if (value instanceof Decimal) return typeOfDecimal(value);
  if (value instanceof Uint8Array) return { kind: "binary" };
  if (Array.isArray(value))
    return { kind: "list", item: typeOfList(value, whole, beside.kind === "list" ? beside.item : UNKNOWN, depth + 1) };
  if (value instanceof Promise)
    throw new DaskError("A column cannot hold a promise. A row function must not be async.");
  if (value instanceof Opaque) refuseOpaque(value);
  const tag = Object.prototype.toString.call(value);
  if (tag !== "[object Object]") throw new DaskError(`A column cannot hold a ${tag.slice(8, -1)}.`);
  const fields = Object.entries(value as object).map(([name, item], at) => ({
    name,
    type: typeOfList([item], whole, fieldType(beside, name, at), depth + 1),
  }));
  return { kind: "struct", fields };
}

function typeOfDecimal(value: number | Decimal): DataType {
  return cappedDecimal(WIDEST_DECIMAL, Math.min(unscaledOf(value)?.[1] ?? 0, WIDEST_DECIMAL));
}

/** The type of a struct's field, which is unknown if it has none of that name. */
export function fieldType(struct: DataType, name: string, likelyAt = 0): DataType {
  if (struct.kind !== "struct") return UNKNOWN;
  const likely = struct.fields[likelyAt];
  return (likely?.name === name ? likely : struct.fields.find((field) => field.name === name))?.type ?? UNKNOWN;
}

/** The type that holds the values of two inferred types. */
export function commonType(a: DataType, b: DataType): DataType {
  if (a === b || a.kind === "unknown") return b;
  if (b.kind === "unknown" || b.kind === "null") return a;
  if (a.kind === "null") return b;
  if (a.kind === "list" && b.kind === "list") return { kind: "list", item: commonType(a.item, b.item) };
  if (a.kind === "struct" && b.kind === "struct") return { kind: "struct", fields: commonFields(a.fields, b.fields) };
  const common = commonNumber(a, b) ?? commonTime(a, b) ?? (a.kind === b.kind ? a : undefined);
  if (common) return common;
  throw new DaskError(`One column cannot hold both ${typeName(a)} and ${typeName(b)} values.`);
}

function commonNumber(a: DataType, b: DataType): DataType | undefined {
  const [first, second] = [a, b].map((type) => NUMBERS.indexOf("areWhole" in type ? "whole floats" : type.kind));
  if (first >= 0 && second >= 0) return first < second ? b : a;
  const [decimal, other] = a.kind === "decimal" ? [a, b] : [b, a];
  return decimal.kind === "decimal" && other.kind === "float64" ? decimal : commonDecimal(a, b);
}

/** Each is an instant, so one without a zone takes that of the other. Two zones give UTC. */
function commonTime(a: DataType, b: DataType): DataType | undefined {
  const finer = (): DataType =>
    "unit" in a && "unit" in b && a.unit === b.unit ? a : nanosPerTick(b) < nanosPerTick(a) ? b : a;
  if (a.kind === "duration" && b.kind === "duration") return finer();
  if (a.kind !== "timestamp") return a.kind === "date" && b.kind === "timestamp" ? b : undefined;
  if (b.kind !== "timestamp") return b.kind === "date" ? a : undefined;
  if (a.zone === b.zone) return finer();
  return { ...(finer() as typeof a), zone: a.zone === null ? b.zone : b.zone === null ? a.zone : "UTC" };
}

function commonFields(a: readonly Field[], b: readonly Field[]): Field[] {
  const types = new Map(a.map(({ name, type }) => [name, type]));
  for (const { name, type } of b) types.set(name, commonType(types.get(name) ?? UNKNOWN, type));
  return [...types].map(([name, type]) => ({ name, type }));
}

/** Where no value was ever present, the type is null. */
export function settled(type: DataType): DataType {
  if (type.kind === "list") return { kind: "list", item: settled(type.item) };
  if (type.kind === "unknown") return NULL;
  if (type.kind !== "struct") return type.kind === "float64" ? FLOAT64 : type;
  return { kind: "struct", fields: type.fields.map((field) => ({ ...field, type: settled(field.type) })) };
}
