// The type that holds a column's values from every file of a dataset.
import { isNumericType, type NumericType } from "../../simd/numeric-types.ts";
import { isInteger, promote } from "../../simd/promotion.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import { type DataType, type Field, TICKS_PER_SECOND, type TimeUnit, typeName } from "../../values/types.ts";

export function widerType(a: DataType, b: DataType): DataType | undefined {
  if (a === b || b.kind === "unknown" || typeName(a) === typeName(b)) return a;
  if (a.kind === "unknown") return b;
  if (a.kind === "string" && b.kind === "string") return { kind: "string" };
  if (isNumericType(a.kind) && isNumericType(b.kind)) {
    const kind = widerNumber(a.kind, b.kind);
    return kind && { kind };
  }
  if (a.kind === "timestamp" && b.kind === "timestamp" && (a.zone === null) === (b.zone === null)) {
    return { kind: "timestamp", unit: finer(a.unit, b.unit), zone: a.zone === b.zone ? a.zone : "UTC" };
  }
  if (a.kind === "duration" && b.kind === "duration") return { kind: "duration", unit: finer(a.unit, b.unit) };
  if (a.kind === "decimal" && b.kind === "decimal") {
    const scale = Math.max(a.scale, b.scale);
    const precision = scale + Math.max(a.precision - a.scale, b.precision - b.scale);
    return precision <= WIDEST_DECIMAL ? { kind: "decimal", precision, scale } : undefined;
  }
  if (a.kind === "list" && b.kind === "list") {
    const item = widerType(a.item, b.item);
    return item && { kind: "list", item };
  }
  return a.kind === "struct" && b.kind === "struct" ? widerStruct(a.fields, b.fields) : undefined;
}

function widerNumber(a: NumericType, b: NumericType): NumericType | undefined {
  if (a === "bool" || b === "bool") return undefined;
  const wider = promote(a, b);
  // Only a float spans both uint64 and a signed type, and it would round them.
  return isInteger(a) && isInteger(b) && !isInteger(wider) ? undefined : wider;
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
