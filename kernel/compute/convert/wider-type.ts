// The type that holds a column's values from every file of a dataset, or from every frame of a concatenation.
import { isNumericType } from "../../values/numeric-types.ts";
import { isInteger, promote } from "../../values/promotion.ts";
import {
  type DataType,
  type Field,
  hasOwnOrder,
  isSameType,
  STRING,
  TICKS_PER_SECOND,
  type TimeUnit,
} from "../../values/types.ts";
import { commonDecimal } from "./decimal-column.ts";
import { commonOrder, labelType } from "./ordered.ts";

export function widerType(a: DataType, b: DataType): DataType | undefined {
  if (b.kind === "null" || isSameType(a, b)) return a;
  if (a.kind === "null") return b;
  if ([a, b].every((type) => labelType(type).kind === "string")) {
    return hasOwnOrder(a) || hasOwnOrder(b) ? commonOrder(a, b) : STRING;
  }
  if (a.kind === "bool" || b.kind === "bool") return undefined;
  if (isNumericType(a.kind) && isNumericType(b.kind)) {
    const kind = promote(a.kind, b.kind);
    // No integer spans both uint64 and a signed type, and a float would round them.
    return isInteger(a.kind) && isInteger(b.kind) && !isInteger(kind)
      ? { kind: "decimal", precision: 20, scale: 0 }
      : { kind };
  }
  if (a.kind === "date" || b.kind === "date") {
    const other = a.kind === "date" ? b : a;
    return other.kind === "timestamp" && other.zone === null ? other : undefined;
  }
  if (a.kind === "timestamp" && b.kind === "timestamp" && (a.zone === null) === (b.zone === null)) {
    return { kind: "timestamp", unit: finer(a.unit, b.unit), zone: a.zone === b.zone ? a.zone : "UTC" };
  }
  if (a.kind === "duration" && b.kind === "duration") return { kind: "duration", unit: finer(a.unit, b.unit) };
  if (a.kind === "list" && b.kind === "list") {
    const item = widerType(a.item, b.item);
    return item && { kind: "list", item };
  }
  return a.kind === "struct" && b.kind === "struct" ? widerStruct(a.fields, b.fields) : commonDecimal(a, b);
}

function finer(a: TimeUnit, b: TimeUnit): TimeUnit {
  return TICKS_PER_SECOND[a] > TICKS_PER_SECOND[b] ? a : b;
}

function widerStruct(a: readonly Field[], b: readonly Field[]): DataType | undefined {
  const types = new Map<string, DataType>();
  for (const field of [...a, ...b]) {
    const type = widerType(types.get(field.name) ?? field.type, field.type);
    if (!type) return undefined;
    types.set(field.name, type);
  }
  return { kind: "struct", fields: Array.from(types, ([name, type]) => ({ name, type })) };
}
