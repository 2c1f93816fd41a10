// Arrow's types, written as in its C data interface, and the column types that they become.
import { DaskError, quote } from "../base/errors.ts";
import type { NumericType } from "./numeric-types.ts";
import type { DataType, Field, TimeUnit } from "./types.ts";

export interface ArrowField {
  readonly name: string;
  /** Such as "l" for int64 or "tsu:UTC". Under a dictionary, it is the type of the codes. */
  readonly format: string;
  readonly children: readonly ArrowField[];
  readonly dictionary?: ArrowField;
  /** Whether the order of the dictionary's entries is that of the values. */
  readonly isOrdered?: boolean;
}

export const NUMBER_FORMATS = new Map<string, NumericType>([
  ["c", "int8"],
  ["s", "int16"],
  ["i", "int32"],
  ["l", "int64"],
  ["C", "uint8"],
  ["S", "uint16"],
  ["I", "uint32"],
  ["L", "uint64"],
  ["f", "float32"],
  ["g", "float64"],
]);

/** In the order of Arrow's own enumeration. A format names a unit by its first letter. */
export const TIME_UNITS: readonly TimeUnit[] = ["s", "ms", "us", "ns"];

export const WIDEST_DECIMAL = 38;

/** Parts a format such as "d:10,2" into its code and its parameters. */
export function splitFormat(format: string): [code: string, parameters: string] {
  const colon = format.indexOf(":");
  return colon < 0 ? [format, ""] : [format.slice(0, colon), format.slice(colon + 1)];
}

export function columnType(field: ArrowField): DataType {
  if (field.dictionary) return columnType({ ...field.dictionary, name: field.name });
  const [code, parameters] = splitFormat(field.format);
  const number = NUMBER_FORMATS.get(code);
  if (number) return { kind: number };
  const unit = TIME_UNITS.find((name) => name[0] === code[2]) ?? "s";
  if (code.startsWith("ts")) return { kind: "timestamp", unit, zone: parameters || null };
  // A time of day is the time since midnight.
  if (code.startsWith("tD") || code.startsWith("tt")) return { kind: "duration", unit };
  switch (code) {
    case "n":
      return { kind: "null" };
    case "b":
      return { kind: "bool" };
    case "e":
      return { kind: "float32" };
    case "u":
    case "U":
    case "vu":
      return { kind: "string" };
    case "z":
    case "Z":
    case "vz":
    case "w":
      return { kind: "binary" };
    case "tdD":
    case "tdm":
      return { kind: "date" };
    case "d": {
      const [precision, scale] = parameters.split(",").map(Number);
      return { kind: "decimal", precision: Math.min(precision, WIDEST_DECIMAL), scale };
    }
    case "+l":
    case "+L":
    case "+w":
    case "+m":
      return { kind: "list", item: columnType(field.children[0]) };
    case "+s":
      return { kind: "struct", fields: field.children.map(columnField) };
    default:
      throw new DaskError(`Column ${quote(field.name)} has the Arrow type ${field.format}, which frames cannot hold.`);
  }
}

function columnField(field: ArrowField): Field {
  return { name: field.name, type: columnType(field) };
}

/** A whole column of text that was declared as a dictionary is a category. */
export function declaredType(type: DataType, field: ArrowField | undefined): DataType {
  return type.kind === "string" && field?.dictionary ? { ...type, isCategory: true } : withNestedOrders(type, field);
}

/** Only a whole column keeps its list of categories, and the alphabet must not pass for the order of the others. */
function withNestedOrders(type: DataType, field: ArrowField | undefined): DataType {
  const children = (field?.dictionary ?? field)?.children ?? [];
  if (type.kind === "list") return { ...type, item: withNestedOrders(type.item, children[0]) };
  if (type.kind === "struct") {
    const fields = type.fields.map((each, at) => ({ ...each, type: withNestedOrders(each.type, children[at]) }));
    return { ...type, fields };
  }
  return type.kind === "string" && field?.isOrdered ? { ...type, lostOrder: "it lies in a list or struct" } : type;
}
