import { DaskError, quote } from "../../base/errors.ts";
import { type DataType, dtypeName, type Field, isSameType, type Schema } from "../../values/types.ts";

/** Begins the names of the fields that users never see. */
export const HIDDEN = "\0";

let hiddenNames = 0;

export function hiddenName(): string {
  return `${HIDDEN}${hiddenNames++}`;
}

/** The name of an index level that has none, such as row numbers. Records and files leave it out. */
export const UNNAMED = `${HIDDEN}index`;

/** Stands for the columns of a frame that a user's function or a pivot makes, until it has run. */
export const UNKNOWN_SCHEMA: Schema = { fields: [], indexLevels: 0 };

export function hasKnownColumns(schema: Schema): boolean {
  return schema !== UNKNOWN_SCHEMA;
}

const positions = new WeakMap<Schema, Map<string, number>>();

export function fieldIndex(schema: Schema, name: string): number | undefined {
  if (!positions.has(schema)) positions.set(schema, new Map(schema.fields.map((field, at) => [field.name, at])));
  return positions.get(schema)?.get(name);
}

export function fieldNames({ fields }: Schema): string[] {
  return fields.map((field) => field.name);
}

/** The keys of a row as users get it, with `undefined` for each field that it lacks. */
export function recordKeys(schema: Schema): (string | undefined)[] {
  return fieldNames(schema).map((name) => (name.startsWith(HIDDEN) ? undefined : name));
}

export function indexNames(schema: Schema): string[] {
  return fieldNames(schema).slice(0, schema.indexLevels);
}

export function columnNames(schema: Schema): string[] {
  return fieldNames(schema).slice(schema.indexLevels);
}

export function makeSchema(fields: readonly Field[], indexLevels: number): Schema {
  const schema = { fields, indexLevels };
  const twice = fields.find((field, at) => fieldIndex(schema, field.name) !== at);
  if (twice) throw new DaskError(`There would be two columns named ${quote(twice.name)}.`);
  return schema;
}

export function withField({ fields, indexLevels }: Schema, name: string, type: DataType): Schema {
  return makeSchema([...fields, { name, type }], indexLevels);
}

/** The positions of the named fields, in the schema's order. */
export function positionsOf(schema: Schema, names: ReadonlySet<string>): number[] {
  return schema.fields.flatMap((field, at) => (names.has(field.name) ? [at] : []));
}

/** For two schemas of as many fields. */
export function hasSameTypes(a: Schema, b: Schema): boolean {
  return a.fields.every(({ type }, at) => isSameType(type, b.fields[at].type));
}

export function pickFields(schema: Schema, picked: readonly number[]): Schema {
  const indexLevels = picked.filter((at) => at < schema.indexLevels).length;
  return { fields: picked.map((at) => schema.fields[at]), indexLevels };
}

/** The kind of each column's type, by name. */
export function dtypesOf({ fields, indexLevels }: Schema): Record<string, string> {
  return Object.fromEntries(fields.slice(indexLevels).map(({ name, type }) => [name, dtypeName(type)]));
}

export function isAllBool({ fields, indexLevels }: Schema): boolean {
  return fields.length > indexLevels && fields.slice(indexLevels).every(({ type }) => type.kind === "bool");
}
