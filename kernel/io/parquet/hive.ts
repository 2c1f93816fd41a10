// Reads the columns that Hive's layout keeps in folder names, as in sales/year=2024/part.0.parquet.
import { statSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { unescape } from "node:querystring";
import type { DataType } from "../../values/types.ts";
import { absolutePath, type Paths, type StoredFile } from "../storage.ts";

export interface HiveColumn {
  readonly name: string;
  readonly type: DataType;
  /** One for each file. */
  readonly values: readonly (string | null)[];
}

const MISSING = "__HIVE_DEFAULT_PARTITION__";

/** Folders count from the top of the dataset, even when `paths` name only some of it. Those above it do not. */
export function hiveColumns(paths: Paths, files: readonly StoredFile[]): HiveColumn[] {
  let root = [paths].flat().map(nearestFolder).reduce(commonFolder);
  while (basename(root).indexOf("=") > 0) root = dirname(root);
  const columns = new Map<string, (string | null)[]>();
  files.forEach((file, i) => {
    for (const folder of relative(root, dirname(file.path)).split(sep)) {
      const equals = folder.indexOf("=");
      if (equals < 1) continue;
      const name = unescape(folder.slice(0, equals));
      const value = folder.slice(equals + 1);
      const values = columns.get(name) ?? files.map(() => null);
      values[i] = value === MISSING ? null : unescape(value);
      columns.set(name, values);
    }
  });
  return Array.from(columns, ([name, values]) => ({ name, type: inferType(values), values }));
}

function nearestFolder(pattern: string): string {
  let path = absolutePath(pattern);
  while (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) path = dirname(path);
  return path;
}

function commonFolder(folder: string, other: string): string {
  while (relative(folder, other).split(sep)[0] === "..") folder = dirname(folder);
  return folder;
}

/** A value is a number or a date only if it would be written back the same, so that "01" stays text. */
function inferType(values: readonly (string | null)[]): DataType {
  const present = values.filter((value) => value !== null);
  if (present.every((value) => /^(0|-?[1-9]\d{0,17})$/.test(value))) return { kind: "int64" };
  const isDate = (value: string): boolean => new Date(value).toJSON() === `${value}T00:00:00.000Z`;
  return { kind: present.every(isDate) ? "date" : "string" };
}
