// A frame's schema as Arrow's metadata.
import { isFloat, itemSize } from "../../simd/numeric-types.ts";
import { TIME_UNITS } from "../../values/arrow-types.ts";
import { type DataType, isCategory, type Schema } from "../../values/types.ts";
import { pandasNote } from "../tables/pandas.ts";
import type { Fields } from "./flatbuffers.ts";
import { TYPES } from "./format.ts";

const LITTLE_ENDIAN = 0;
const INT32: Fields = [32, 1];

/** A category's dictionary has the position of its column for an id. */
export function schemaTable(schema: Schema): Fields {
  const fields = schema.fields.map(({ name, type }, at) => fieldTable(name, type, isCategory(type) ? at : undefined));
  return [LITTLE_ENDIAN, { tables: fields }, { tables: [["pandas", pandasNote(schema)]] }];
}

function fieldTable(name: string, type: DataType, dictionaryId?: number): Fields {
  const [kind, parameters] = typeTable(type);
  const children =
    type.kind === "struct" ? type.fields : type.kind === "list" ? [{ name: "item", type: type.item }] : [];
  const encoding = dictionaryId === undefined ? undefined : { table: [dictionaryId, { table: INT32 }] };
  const isNullable = 1;
  const tables = children.map((child) => fieldTable(child.name, child.type));
  return [name, isNullable, TYPES.indexOf(kind), { table: parameters }, encoding, { tables }];
}

function typeTable(type: DataType): [(typeof TYPES)[number], Fields] {
  switch (type.kind) {
    case "bool":
    case "binary":
    case "list":
    case "struct":
      return [type.kind, []];
    case "string":
      return ["utf8", []];
    case "unknown":
      return ["null", []];
    case "date":
      return ["date", [0]];
    case "timestamp":
      return ["timestamp", [TIME_UNITS.indexOf(type.unit), type.zone ?? undefined]];
    case "duration":
      return ["duration", [TIME_UNITS.indexOf(type.unit)]];
    case "decimal":
      return ["decimal", [type.precision, type.scale, 128]];
    default: {
      const bytes = itemSize(type.kind);
      return isFloat(type.kind) ? ["float", [bytes / 4]] : ["int", [8 * bytes, Number(type.kind.startsWith("int"))]];
    }
  }
}
