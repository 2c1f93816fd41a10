// Column types and schemas. They are plain data, so that they travel to workers as they are.
import { isNumericType, type NumericType } from "./numeric-types.ts";

export type TimeUnit = "s" | "ms" | "us" | "ns";

export type DataType =
  | { readonly kind: NumericType | "binary" | "date" }
  /** A category is text that Arrow tables and files hold as a dictionary. It computes as any other text does. */
  | {
      readonly kind: "string";
      readonly isCategory?: true;
      /** For a category that had an order of its own: why that is not known. It then cannot be ordered at all. */
      readonly lostOrder?: string;
      /** For a column of the null type that was filled with a date's text. It may yet turn out to hold dates. */
      readonly mayBeTime?: true;
    }
  /** A category with an order of its own, from the least to the greatest. It is stored as int32 positions in that list. */
  | { readonly kind: "ordered"; readonly categories: readonly string[] }
  | { readonly kind: "timestamp"; readonly unit: TimeUnit; readonly zone: string | null }
  | { readonly kind: "duration"; readonly unit: TimeUnit }
  | { readonly kind: "decimal"; readonly precision: number; readonly scale: number }
  | { readonly kind: "list"; readonly item: DataType }
  | {
      readonly kind: "struct";
      readonly fields: readonly Field[];
      /** If rows that have not been read may have other fields: the guess to disprove so that all are found, and its fact. */
      readonly mayGainFields?: { readonly guess: string; readonly fact: unknown };
    }
  /** Of a column with no value, which fits any other type. It is stored as int8, with every row marked as missing. */
  | { readonly kind: "null" }
  /** The result of a user function that has not run yet. */
  | { readonly kind: "unknown" };

export type DecimalType = DataType & { readonly kind: "decimal" };

export type OrderedType = DataType & { readonly kind: "ordered" };

export const NULL: DataType = { kind: "null" };
export const BOOL: DataType = { kind: "bool" };
export const INT32: DataType = { kind: "int32" };
export const INT64: DataType = { kind: "int64" };
export const FLOAT64: DataType = { kind: "float64" };
export const STRING: DataType = { kind: "string" };

export interface Field {
  readonly name: string;
  readonly type: DataType;
  /** Whether data that has not been read yet may widen the type, or with "names" also add other fields. */
  readonly guessed?: boolean | "names";
}

export interface Schema {
  /** The index levels, then the columns. A batch holds its columns in this order. */
  readonly fields: readonly Field[];
  /** How many of the leading fields are index levels. */
  readonly indexLevels: number;
}

export const TICKS_PER_SECOND: Record<TimeUnit, bigint> = { s: 1n, ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n };

/** A decimal of up to so many digits is stored as one int64. */
export const INT64_DIGITS = 18;

/** Whether it is a decimal that is stored as two int64 words. */
export function isLongDecimal(type: DataType): boolean {
  return type.kind === "decimal" && type.precision > INT64_DIGITS;
}

/** The type of the items in a column's `values`, when each row has exactly one. */
export function storageType(type: DataType): NumericType | undefined {
  if (isNumericType(type.kind)) return type.kind;
  if (type.kind === "date" || type.kind === "ordered") return "int32";
  if (type.kind === "null") return "int8";
  if (type.kind === "decimal") return isLongDecimal(type) ? undefined : "int64";
  return type.kind === "timestamp" || type.kind === "duration" ? "int64" : undefined;
}

export function isCategory(type: DataType): boolean {
  return type.kind === "ordered" || (type.kind === "string" && type.isCategory === true);
}

/** The type without its parameters, as `dtypes` shows it. */
export function dtypeName(type: DataType): string {
  return isCategory(type) ? "category" : type.kind;
}

/** The type with its parameters. Two types are the same exactly when this is. */
export function typeName(type: DataType): string {
  switch (type.kind) {
    case "timestamp":
      return `timestamp[${type.unit}${type.zone === null ? "" : `, ${type.zone}`}]`;
    case "duration":
      return `duration[${type.unit}]`;
    case "decimal":
      return `decimal[${type.precision}, ${type.scale}]`;
    case "ordered":
      return `category[${type.categories.map((category) => JSON.stringify(category)).join(" < ")}]`;
    case "string":
      return type.lostOrder === undefined ? dtypeName(type) : "category[unknown order]";
    case "list":
      return `list[${typeName(type.item)}]`;
    case "struct":
      return `struct[${type.fields.map((field) => `${field.name}: ${typeName(field.type)}`).join(", ")}]`;
    default:
      return dtypeName(type);
  }
}

export function isSameType(a: DataType, b: DataType): boolean {
  return a === b || typeName(a) === typeName(b);
}

/** Whether it is a category that has, or had, an order of its own. */
export function hasOwnOrder(type: DataType): boolean {
  return type.kind === "ordered" || "lostOrder" in type;
}

export function isTimeType({ kind }: DataType): boolean {
  return kind === "date" || kind === "timestamp" || kind === "duration";
}
