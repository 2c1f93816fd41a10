// Reads a schema, and works out which of a record batch's nodes and buffers are each field's.
import { formatCount } from "../../base/sizes.ts";
import { type ArrowField, TIME_UNITS } from "../../values/arrow-types.ts";
import { damaged, Unreadable } from "../damage.ts";
import type { Table } from "./flatbuffers.ts";
import { TYPES } from "./format.ts";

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

const DEEPEST_NESTING = 100;
const MOST_FIELDS = 1_000_000;

type TypeName = (typeof TYPES)[number];

/** The types that have no parameters, as the C data interface spells them. Those that frames cannot hold keep their names. */
const FORMATS: Partial<Record<TypeName, string>> = {
  null: "n",
  bool: "b",
  binary: "z",
  large_binary: "Z",
  binary_view: "vz",
  utf8: "u",
  large_utf8: "U",
  utf8_view: "vu",
  list: "+l",
  large_list: "+L",
  map: "+m",
  struct: "+s",
};

/** Every other type has two: validity, and values or offsets. */
const BUFFERS: Partial<Record<TypeName, number>> = {
  ...{ null: 0, run_end_encoded: 0, struct: 1, fixed_size_list: 1 },
  ...{ binary: 3, large_binary: 3, utf8: 3, large_utf8: 3, list_view: 3, large_list_view: 3 },
};

const WITH_ONE_CHILD: readonly TypeName[] = ["list", "large_list", "fixed_size_list", "map"];

interface Places {
  node: number;
  buffer: number;
  views: number;
}

export function parseSchema(schema: Table): StoredSchema {
  if (schema.integer(0, 2) !== 0) throw new Unreadable("It is big-endian, and only little-endian files are read.");
  let fields = 0;
  // Tables may share children and names, so a small schema could stand for an immense one.
  let room = 16 * schema.allBytes;
  const spend = (text: string): string => {
    if ((room -= text.length + 16) < 0) throw damaged("its schema repeats itself");
    return text;
  };

  const parseField = (field: Table, places: Places, depth: number, isValues = false): StoredField => {
    if (depth > DEEPEST_NESTING) throw new Unreadable(`It nests deeper than ${DEEPEST_NESTING} levels.`);
    if (++fields > MOST_FIELDS) throw new Unreadable(`It has more than ${formatCount(MOST_FIELDS)} fields.`);
    const own = { name: spend(field.string(0)), ...places };
    places.node++;
    const encoding = isValues ? undefined : field.table(4);
    if (encoding) {
      places.buffer += 2;
      const codes = encoding.table(1);
      const dictionary = parseField(field, { node: 0, buffer: 0, views: 0 }, depth, true);
      const format = codes ? integerFormat(codes) : "i";
      return { ...own, format, children: [], dictionary, dictionaryId: encoding.integer(0, 8) };
    }
    const [name, type] = [TYPES[field.integer(2, 1)] as TypeName | undefined, field.table(3)];
    if (!name || name === "none" || !type) throw damaged("a field has no known type");
    places.buffer += name === "union" ? 1 + type.integer(0, 2) : (BUFFERS[name] ?? 2);
    if (name === "binary_view" || name === "utf8_view") places.views++;
    const children = field.tables(5).map((child) => parseField(child, places, depth + 1));
    if (WITH_ONE_CHILD.includes(name) && children.length !== 1) throw damaged("a list does not have one type of item");
    return { ...own, format: spend(formatOf(name, type)), children };
  };

  const places = { node: 0, buffer: 0, views: 0 };
  const note = schema.tables(2).find((entry) => spend(entry.string(0)) === "pandas");
  return { fields: schema.tables(1).map((field) => parseField(field, places, 1)), pandasNote: note?.string(1) };
}

function formatOf(name: TypeName, type: Table): string {
  const unit = (otherwise: number): string => valid(TIME_UNITS[type.integer(0, 2, otherwise)])[0];
  switch (name) {
    case "int":
      return integerFormat(type);
    case "float":
      return valid("efg"[type.integer(0, 2)]);
    case "decimal": {
      const [precision, scale, bits] = [type.integer(0, 4), type.integer(1, 4), type.integer(2, 4, 128)];
      const isValid = [32, 64, 128, 256].includes(bits) && precision >= 1 && Math.abs(scale) <= 76;
      return valid(isValid ? `d:${precision},${scale},${bits}` : undefined);
    }
    case "date":
      return valid(["tdD", "tdm"][type.integer(0, 2, 1)]);
    case "time":
      return `tt${unit(1)}`;
    case "duration":
      return `tD${unit(1)}`;
    case "timestamp":
      return `ts${unit(0)}:${type.string(1)}`;
    case "fixed_size_binary":
    case "fixed_size_list": {
      const width = type.integer(0, 4);
      return valid(width >= 0 ? `${name === "fixed_size_list" ? "+" : ""}w:${width}` : undefined);
    }
    default:
      return FORMATS[name] ?? name;
  }
}

function integerFormat(type: Table): string {
  return valid((type.integer(1, 1) ? "csil" : "CSIL")[Math.log2(type.integer(0, 4) / 8)]);
}

function valid<T>(value: T | undefined): T {
  if (value === undefined) throw damaged("a type has a parameter that Arrow does not allow");
  return value;
}
