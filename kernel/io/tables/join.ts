// Joins the columns of many files into one schema, by name.
import { DaskError, quote } from "../../base/errors.ts";
import { widerType } from "../../compute/convert/wider-type.ts";
import { INT64_LABELS, isRowNumbers } from "../../frame/plan/index/unnamed.ts";
import { makeSchema } from "../../frame/plan/schema.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, type Field, isSameType, NULL, type Schema, typeName } from "../../values/types.ts";
import { columnOfTexts, type HiveColumn } from "../hive/columns.ts";
import { type IndexLevel, isRowCount, type Range } from "./pandas.ts";

export interface Contents<Stored extends Field> {
  readonly path: string;
  /** Files of one schema should share this map, which is then looked at once. */
  readonly columns: ReadonlyMap<string, Stored>;
  readonly index: readonly IndexLevel[];
  /** What a column is read as if the files give it these several types. One with no value fits any of them. */
  unify(column: Stored, rivals: readonly DataType[]): DataType;
}

/** How one file provides one field. */
export type Provider<Stored> =
  | { readonly kind: "stored"; readonly column: Stored }
  | { readonly kind: "range"; readonly range: Range }
  /** The one row that the name of a folder gives. */
  | { readonly kind: "folder"; readonly value: Column }
  | { readonly kind: "missing" };

export interface Joined<Stored> {
  readonly schema: Schema;
  provider(file: number, field: number): Provider<Stored>;
}

/**
 * @param folders A column of these that only some files hold is filled in for the others.
 * @param added The columns of a file that is to join these.
 */
export function joinFiles<Stored extends Field>(
  files: readonly Contents<Stored>[],
  folders: readonly HiveColumn[],
  added: readonly Field[] = [],
): Joined<Stored> {
  const contents = withUnifiedTypes(files, added);
  const index = contents.find((file) => !file.index.every(isRowCount))?.index ?? [];
  const rangeIn = (file: number, name: string): Range | undefined =>
    contents[file].index.find((level) => level.storedName === name)?.range;

  const types = new Map<string, { type: DataType; path: string }>();
  const add = (name: string, type: DataType, path: string): void => {
    const known = types.get(name) ?? { type, path };
    const common = widerType(known.type, type);
    if (!common) {
      throw new DaskError(
        `Column ${quote(name)} is ${typeName(known.type)} in ${quote(known.path)} but ${typeName(type)} in ` +
          `${quote(path)}, and no type holds both. Read these files separately.`,
      );
    }
    types.set(name, common === known.type ? known : { type: common, path });
  };
  for (const { storedName } of index) add(storedName, NULL, "");
  const seen = new Set<unknown>();
  contents.forEach(({ path, columns }, file) => {
    if (!seen.has(columns)) for (const { name, type } of columns.values()) add(name, type, path);
    seen.add(columns);
    for (const { storedName } of index) if (rangeIn(file, storedName)) add(storedName, { kind: "int64" }, path);
  });
  for (const { name, type } of folders) {
    const lacking = types.has(name) && contents.find(({ columns }) => !columns.has(name));
    if (lacking) add(name, type, lacking.path);
  }

  const names = [...types.keys()];
  const fields = Array.from(types, ([storedName, { type }], i) => {
    const field = { name: index[i]?.name ?? storedName, type };
    return isRowNumbers(field) ? { ...field, type: INT64_LABELS } : field;
  });
  return {
    schema: makeSchema(fields, index.length),
    provider(file, field) {
      const column = contents[file].columns.get(names[field]);
      if (column) return column.type.kind === "null" ? { kind: "missing" } : { kind: "stored", column };
      const range = rangeIn(file, names[field]);
      if (range) return { kind: "range", range };
      const folder = folders.find(({ name }) => name === names[field]);
      const text = folder?.values[file] ?? null;
      return folder && text !== null
        ? { kind: "folder", value: columnOfTexts([text], folder.type) }
        : { kind: "missing" };
    },
  };
}

function withUnifiedTypes<Stored extends Field>(
  files: readonly Contents<Stored>[],
  added: readonly Field[],
): readonly Contents<Stored>[] {
  const types = new Map<string, DataType[]>();
  for (const fields of [
    added,
    ...Array.from(new Set(files.map(({ columns }) => columns)), (columns) => columns.values()),
  ]) {
    for (const { name, type } of fields) {
      const known = types.get(name) ?? [];
      if (!known.some((each) => isSameType(each, type))) types.set(name, [...known, type]);
    }
  }
  const conflicting = [...types].filter(([, rivals]) => rivals.length > 1);
  return files.map((file) => {
    const changed = conflicting.flatMap(([name, rivals]): [string, Stored][] => {
      const column = file.columns.get(name);
      const type = column && file.unify(column, rivals);
      return type && !isSameType(type, column.type) ? [[name, { ...column, type }]] : [];
    });
    return changed.length > 0 ? { ...file, columns: new Map([...file.columns, ...changed]) } : file;
  });
}
