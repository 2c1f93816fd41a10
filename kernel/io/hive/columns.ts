// The columns that a dataset keeps in its folders' names.
import { sep } from "node:path";
import { DaskError } from "../../base/errors.ts";
import { isFloat, isNumericType } from "../../simd/numeric-types.ts";
import type { Column } from "../../values/column.ts";
import { displayColumn } from "../../values/display.ts";
import { columnFromList } from "../../values/from-values.ts";
import type { DataType, Field } from "../../values/types.ts";
import { backendOf } from "../backends/choose.ts";
import { parentOf, type Place, storageOf, within } from "../backends/place.ts";
import { type Match, readWhole } from "../storage.ts";
import { parseFolder, topFolder, TYPES_FILE } from "./folders.ts";

export interface HiveColumn {
  readonly name: string;
  readonly type: DataType;
  /** One for each file, as a folder spells it. */
  readonly values: readonly (string | null)[];
}

const INFERRED: readonly DataType[] = [{ kind: "int64" }, { kind: "date" }];

export function canNameFolders({ kind }: DataType): boolean {
  return isNumericType(kind) || ["string", "date", "timestamp", "decimal"].includes(kind);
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
      if (!columns.has(name)) columns.set(name, Array<null>(files.length).fill(null));
      (columns.get(name) as (string | null)[])[at] = value ?? null;
      firstInFolders ??= file;
    }
  });
  const noted = firstInFolders ? await notedFields(topFolder(parentOf(firstInFolders))) : [];
  return Array.from(columns, ([name, values]) => typed(name, values, noted.find((field) => field.name === name)?.type));
}

const partsOf = ({ path }: Place): string[] => path.replaceAll(sep, "/").split("/");

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((part, at) => part !== b[at]);
  return differs < 0 ? a.length : differs;
}

export const typesText = (fields: readonly Field[]): string =>
  `${JSON.stringify(fields.map(({ name, type }) => ({ name, type })))}\n`;

/** The note is only a hint: each type is tried on the values before it is believed. */
export async function notedFields(top: Place): Promise<Field[]> {
  if (storageOf(top) === "http") return [];
  try {
    const file = await (await backendOf(top)).find(within(top, TYPES_FILE));
    if (typeof file !== "object") return [];
    return (JSON.parse((await readWhole(file)).toString()) as Field[]).filter(({ type }) => canNameFolders(type));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return [];
    if (error instanceof DaskError && "status" in error && error.status === 403) return [];
    throw error;
  }
}

/** A type fits only if each value would be written back the same, so that "01" stays text. */
function typed(name: string, values: (string | null)[], noted: DataType | undefined): HiveColumn {
  if (noted && (noted.kind === "string" || fits(values, noted))) return { name, type: noted, values };
  // DuckDB has spelled a missing value so. Among other text, it may be a word.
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
