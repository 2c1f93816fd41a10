// Reads a schema, and works out which of a record batch's nodes and buffers are each field's.
import type * as Arrow from "apache-arrow";
import { Endianness } from "apache-arrow/fb/endianness";
import { damaged, Unreadable } from "../../../base/damage.ts";
import { loadArrow } from "../../../compute/convert/arrow-export.ts";
import { formatOf } from "../../../compute/convert/arrow-import.ts";
import type { ArrowField } from "../../../values/arrow-types.ts";
import type { SchemaTable } from "./metadata.ts";

export interface StoredField extends ArrowField {
  readonly children: readonly StoredField[];
  /** The values, whose places are those in the dictionary's own batches. */
  readonly dictionary?: StoredField;
  readonly dictionaryId?: number;
  readonly node: number;
  /** Its first buffer, not counting those that view types point into, whose number differs from batch to batch. */
  readonly buffer: number;
  /** How many fields of a view type come before it. */
  readonly views: number;
}

export interface StoredSchema {
  readonly fields: readonly StoredField[];
  readonly pandasNote: string | undefined;
}

interface Places {
  node: number;
  buffer: number;
  views: number;
}

const DEEPEST_NESTING = 100;

/** The library takes any parameters for a type. */
const WELL_FORMED = /^(?!.*undefined)(?!\+?w:-)(d:[1-9]\d?,-?\d\d?,(32|64|128|256)$|[^d])/;

export function parseSchema(table: SchemaTable): StoredSchema {
  if (table.endianness() !== Endianness.Little)
    throw new Unreadable("It is big-endian, and only little-endian files are read.");
  const { fields, metadata } = decode(table);
  const places = { node: 0, buffer: 0, views: 0 };
  return {
    fields: fields.map(({ name, type }) => placeField(name, type as Arrow.DataType, places, 1)),
    pandasNote: metadata.get("pandas"),
  };
}

function decode(table: SchemaTable): Arrow.Schema {
  try {
    return loadArrow().Schema.decode(table);
  } catch (error) {
    const type = /Unrecognized type: "([A-Z]\w+)"/.exec(String(error))?.[1];
    throw type && type !== "NONE"
      ? new Unreadable(`It has a column of the type ${type}. Save it with a plainer one.`)
      : error;
  }
}

function placeField(name: string | null, type: Arrow.DataType, places: Places, depth: number): StoredField {
  if (depth > DEEPEST_NESTING) throw new Unreadable(`It nests deeper than ${DEEPEST_NESTING} levels.`);
  const isEncoded = loadArrow().DataType.isDictionary(type);
  const format = formatOf(isEncoded ? type.indices : type) as string | undefined;
  if (!format || !WELL_FORMED.test(format)) throw damaged("a type has a parameter that Arrow does not allow");
  const own = { name: name ?? "", format, ...places };
  places.node++;
  places.buffer += buffersOf(type, format);
  if (format === "vu" || format === "vz") places.views++;
  if (isEncoded) {
    const dictionary = placeField(name, type.dictionary as Arrow.DataType, { node: 0, buffer: 0, views: 0 }, depth);
    return { ...own, children: [], dictionary, dictionaryId: type.id, isOrdered: type.isOrdered };
  }
  const children = (type.children ?? []).map((child) =>
    placeField(child.name, child.type as Arrow.DataType, places, depth + 1),
  );
  return { ...own, children };
}

/** Most types have two: validity, and values or offsets. */
function buffersOf(type: Arrow.DataType, format: string): number {
  if (format === "n") return 0;
  if (format === "+s" || format.startsWith("+w") || loadArrow().DataType.isSparseUnion(type)) return 1;
  return ["u", "U", "z", "Z"].includes(format) ? 3 : 2;
}
