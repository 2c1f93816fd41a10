// The columns that a dataset keeps in its folders' names.
import { sep } from "node:path";
import { getOrInsert } from "../../base/maps.ts";
import { displayColumn } from "../../compute/convert/display.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import type { Column } from "../../values/column.ts";
import { isFloat, isNumericType } from "../../values/numeric-types.ts";
import type { DataType } from "../../values/types.ts";
import { parentOf, type Place } from "../storage/backends/place.ts";
import type { Match } from "../storage/storage.ts";
import { parseFolder, topFolder } from "./folders.ts";
import { notedTypes } from "./notes.ts";

export interface HiveColumn {
  readonly name: string;
  readonly type: DataType;
  /** One for each file, as a folder writes it. */
  readonly values: readonly (string | null)[];
}

const INFERRED: readonly DataType[] = [{ kind: "null" }, { kind: "int64" }, { kind: "date" }];

export function canNameFolders({ kind }: DataType): boolean {
  return isNumericType(kind) || ["string", "date", "timestamp", "decimal", "null", "ordered"].includes(kind);
}

/** Folders count from the top of the dataset, even when the paths name only some of it. Those above it do not. */
export async function hiveColumns(matches: readonly Match[]): Promise<HiveColumn[]> {
  const files = matches.flatMap((match) => match.files);
  if (!files.some(({ path }) => path.includes("="))) return [];
  const tops = matches.map(({ folder }) => partsOf(topFolder(folder)));
  const depth = tops.reduce((least, top) => Math.min(least, sharedLength(top, tops[0])), Infinity);
  const columns = new Map<string, (string | null)[]>();
  let firstInFolders: Place | undefined;
  files.forEach((file, at) => {
    for (const folder of partsOf(file).slice(depth, -1)) {
      const [name, value] = parseFolder(folder) ?? [];
      if (name === undefined) continue;
      getOrInsert(columns, name, () => files.map(() => null))[at] = value ?? null;
      firstInFolders ??= file;
    }
  });
  const noted = firstInFolders ? await typesNotedFor(firstInFolders) : undefined;
  return Array.from(columns, ([name, values]) => typed(name, values, noted?.get(name)));
}

async function typesNotedFor(file: Place): Promise<Map<string | undefined, DataType | undefined>> {
  const top = topFolder(parentOf(file));
  const types = await notedTypes(top);
  const folders = partsOf(file).slice(partsOf(top).length, -1);
  return new Map(folders.map((folder, level) => [parseFolder(folder)?.[0], types.get(level)]));
}

const partsOf = ({ path }: Place): string[] => path.replaceAll(sep, "/").split("/");

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((part, at) => part !== b[at]);
  return differs < 0 ? a.length : differs;
}

/** A type fits only if each value would be written back the same, so that "01" stays text. */
function typed(name: string, values: (string | null)[], noted: DataType | undefined): HiveColumn {
  if (noted && (noted.kind === "string" || fits(values, noted))) return { name, type: noted, values };
  // DuckDB has written a missing value so. Among other text, it may be a word.
  const withoutNulls = values.map((value) => (value === "NULL" ? null : value));
  const type = INFERRED.find((each) => fits(withoutNulls, each));
  return type ? { name, type, values: withoutNulls } : { name, type: { kind: "string" }, values };
}

function fits(values: readonly (string | null)[], type: DataType): boolean {
  const distinct = [...new Set(values)];
  try {
    return displayColumn(columnOfTexts(distinct, type)).every((text, at) => text === distinct[at]);
  } catch {
    return false;
  }
}

export function columnOfTexts(texts: readonly (string | null)[], type: DataType): Column {
  const parse = (text: string): unknown => {
    if (type.kind === "bool") return text === "true";
    if (!isNumericType(type.kind)) return text;
    return isFloat(type.kind) ? Number(text) : BigInt(text);
  };
  return columnFromList(
    texts.map((text) => (text === null ? null : parse(text))),
    type,
  );
}
