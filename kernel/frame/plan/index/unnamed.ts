// An index level without a name either numbers the rows, which files leave out, or holds labels, which they keep.
import type { DataType, Field, Schema } from "../../../values/types.ts";
import { makeSchema, UNNAMED } from "../schema.ts";

/** The type of unnamed integer labels that came from a file. It tells them from the row numbers that we make. */
export const INT64_LABELS: DataType & { readonly isStored: true } = { kind: "int64", isStored: true };

export function isRowNumbers({ name, type }: Field): boolean {
  return name === UNNAMED && type.kind === "int64" && !("isStored" in type);
}

/** What the level is called as one of these columns. */
export function nameForIndex(names: readonly string[]): string {
  return names.includes("index") ? "level_0" : "index";
}

export function withIndexNamed({ fields, indexLevels }: Schema, name: string): Schema {
  return makeSchema(
    fields.map((field) => (field.name === UNNAMED ? { ...field, name } : field)),
    indexLevels,
  );
}
