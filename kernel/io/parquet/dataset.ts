// Joins the columns of many files into one schema, by name.
import { DaskError, quote } from "../../base/errors.ts";
import { makeSchema } from "../../frame/schema.ts";
import { settled, UNKNOWN } from "../../values/infer.ts";
import { type DataType, type Schema, typeName } from "../../values/types.ts";
import type { StoredFile } from "../storage.ts";
import { type Int96Unit, type StoredColumn, storedColumns } from "./columns.ts";
import { widerType } from "./wider-type.ts";
import { metadataValue, readingFile } from "./footer.ts";
import type { Footer } from "./format.ts";
import type { HiveColumn } from "./hive.ts";
import { type IndexLevel, isRowCount, type Range, storedIndex } from "./pandas.ts";

export interface ParquetFile {
  readonly file: StoredFile;
  readonly footer: Footer;
}

/** How one file provides one field. A constant is null where the file lacks the field. */
export type Provider =
  | { readonly kind: "stored"; readonly column: StoredColumn }
  | { readonly kind: "range"; readonly range: Range }
  | { readonly kind: "constant"; readonly value: string | null };

export interface Dataset {
  readonly schema: Schema;
  provider(file: number, field: number): Provider;
}

interface Contents {
  readonly columns: ReadonlyMap<string, StoredColumn>;
  readonly index: readonly IndexLevel[];
}

export function joinFiles(files: readonly ParquetFile[], hive: readonly HiveColumn[], int96Unit: Int96Unit): Dataset {
  const contents = contentsOf(files, int96Unit);
  const index = contents.find((file) => !file.index.every(isRowCount))?.index ?? [];
  const rangeIn = (file: number, name: string): Range | undefined =>
    contents[file].index.find((level) => level.storedName === name)?.range;
  const folders = new Map(hive.map((column) => [column.name, column]));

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
  for (const { storedName } of index) add(storedName, UNKNOWN, "");
  contents.forEach(({ columns }, i) => {
    const { path } = files[i].file;
    for (const { name, type } of columns.values()) add(name, type, path);
    for (const { storedName } of index) if (rangeIn(i, storedName)) add(storedName, { kind: "int64" }, path);
  });
  for (const { name, type } of hive) {
    const lacking = contents.findIndex(({ columns }) => !columns.has(name));
    if (lacking >= 0) add(name, type, files[lacking].file.path);
  }

  const names = [...types.keys()];
  const fields = Array.from(types, ([name, { type }], i) => ({
    name: index[i]?.name ?? name,
    type: settled(type),
  }));
  return {
    schema: makeSchema(fields, index.length),
    provider(file, field) {
      const column = contents[file].columns.get(names[field]);
      if (column) return { kind: "stored", column };
      const range = rangeIn(file, names[field]);
      if (range) return { kind: "range", range };
      return { kind: "constant", value: folders.get(names[field])?.values[file] ?? null };
    },
  };
}

function contentsOf(files: readonly ParquetFile[], int96Unit: Int96Unit): Contents[] {
  // Most files of a dataset have one schema, which is worked out once.
  const bySchema = new Map<string, Map<string, StoredColumn>>();
  return files.map(({ file, footer }) =>
    readingFile(file, "the schema", () => {
      const key = JSON.stringify([footer.schema, metadataValue(footer, "ARROW:schema")]);
      const columns = bySchema.get(key) ?? new Map(storedColumns(footer, int96Unit).map((c) => [c.name, c]));
      bySchema.set(key, columns);
      const leaves = [...columns.values()].reduce((total, column) => total + column.leaves, 0);
      for (const group of footer.rowGroups) {
        if (group.columns.length !== leaves || group.rows < 0) throw new Error("a row group does not fit the schema");
        if (group.columns.some((column) => column.otherFile)) {
          throw new DaskError("It only describes other files. Read the folder that holds them.");
        }
      }
      const rows = footer.rowGroups.reduce((total, group) => total + group.rows, 0);
      return { columns, index: storedIndex(metadataValue(footer, "pandas"), new Set(columns.keys()), rows) };
    }),
  );
}
