// The column type that JavaScript values call for.
import { DaskError } from "../base/errors.ts";
import { BOOL, type DataType, type Field, FLOAT64, INT64, STRING, typeName } from "./types.ts";

export const UNKNOWN: DataType = { kind: "unknown" };

const TIMESTAMP: DataType = { kind: "timestamp", unit: "ms", zone: null };

const DEEPEST_NESTING = 64;

export function isMissing(value: unknown): boolean {
  if (typeof value === "number") return Number.isNaN(value);
  if (typeof value !== "object") return value === undefined;
  return value === null || (value instanceof Date && Number.isNaN(value.getTime()));
}

/**
 * The narrowest type that holds all of the values, which is unknown where none is present.
 * @param whole The type for whole numbers.
 */
export function inferType(values: readonly unknown[], whole: "int64" | "float64", depth = 0): DataType {
  if (depth > DEEPEST_NESTING) throw new DaskError(`The values are nested more than ${DEEPEST_NESTING} deep.`);
  let type = UNKNOWN;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    // Most values are like those before them.
    if (typeof value === "string" ? type === STRING : typeof value === "number" && type === FLOAT64) continue;
    if (type === INT64 && Number.isSafeInteger(value) && whole === "int64") continue;
    type = commonType(type, typeOfValue(value, whole, depth));
  }
  return type;
}

function typeOfValue(value: unknown, whole: "int64" | "float64", depth: number): DataType {
  if (isMissing(value)) return UNKNOWN;
  if (typeof value === "number") return whole === "int64" && Number.isSafeInteger(value) ? INT64 : FLOAT64;
  if (typeof value === "string") return STRING;
  if (typeof value === "boolean") return BOOL;
  if (typeof value === "bigint") return INT64;
  if (value instanceof Date) return TIMESTAMP;
  if (value instanceof Uint8Array) return { kind: "binary" };
  if (Array.isArray(value)) return { kind: "list", item: inferType(value, whole, depth + 1) };
  if (value instanceof Promise)
    throw new DaskError("A column cannot hold a promise. A row function must not be async.");
  const tag = Object.prototype.toString.call(value);
  if (tag !== "[object Object]") throw new DaskError(`A column cannot hold a ${tag.slice(8, -1)}.`);
  const entries = Object.entries(value as object);
  return {
    kind: "struct",
    fields: entries.map(([name, item]) => ({ name, type: inferType([item], whole, depth + 1) })),
  };
}

/** The type that holds the values of two inferred types. */
export function commonType(a: DataType, b: DataType): DataType {
  if (a.kind === "unknown") return b;
  if (b.kind === "unknown") return a;
  if (a.kind === "list" && b.kind === "list") return { kind: "list", item: commonType(a.item, b.item) };
  if (a.kind === "struct" && b.kind === "struct") return { kind: "struct", fields: commonFields(a.fields, b.fields) };
  if (a.kind === b.kind) return a;
  if ([a, b].every(({ kind }) => kind === "int64" || kind === "float64")) return FLOAT64;
  throw new DaskError(`One column cannot hold both ${typeName(a)} and ${typeName(b)} values.`);
}

function commonFields(a: readonly Field[], b: readonly Field[]): Field[] {
  const types = new Map(a.map(({ name, type }) => [name, type]));
  for (const { name, type } of b) types.set(name, commonType(types.get(name) ?? UNKNOWN, type));
  return [...types].map(([name, type]) => ({ name, type }));
}

/** Where no value was ever present, the type is float64, as in pandas. */
export function settled(type: DataType): DataType {
  if (type.kind === "list") return { kind: "list", item: settled(type.item) };
  if (type.kind !== "struct") return type.kind === "unknown" ? FLOAT64 : type;
  return { kind: "struct", fields: type.fields.map((field) => ({ ...field, type: settled(field.type) })) };
}
