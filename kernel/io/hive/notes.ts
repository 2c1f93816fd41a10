// Folders' names do not show a column's type, so we note each at the top of the dataset. A note is all in its name,
// such as `_partition_type.0.int8`, because Polars refuses a folder with any other file that is not empty.
import { escape, unescape } from "node:querystring";
import { withoutOrder } from "../../compute/convert/ordered.ts";
import { isNumericType } from "../../values/numeric-types.ts";
import { type DataType, dtypeName, hasOwnOrder, type TimeUnit } from "../../values/types.ts";
import { listIfAllowed } from "../storage/backends/choose.ts";
import { type Place, storageOf } from "../storage/backends/place.ts";

const PREFIX = "_partition_type";

export const TYPE_NOTES = `${PREFIX}.*`;

/** @param level How many folders of values lie above the column's. */
export function noteName(type: DataType, level: number): string {
  const details: (string | number)[] = [];
  if (type.kind === "decimal") details.push(type.precision, type.scale);
  if (type.kind === "timestamp") details.push(type.unit, ...(type.zone === null ? [] : [escape(type.zone)]));
  return [PREFIX, level, hasOwnOrder(type) ? "ordered" : dtypeName(type), ...details].join(".");
}

/** By level. They are only hints, to be tried on the values before they are believed. */
export async function notedTypes(top: Place): Promise<Map<number, DataType>> {
  const types = new Map<number, DataType>();
  if (storageOf(top) === "http") return types;
  for (const name of (await listIfAllowed(top, TYPE_NOTES)).keys()) {
    const [, level, kind, ...details] = name.split(".");
    const type = parseType(kind, details);
    if (type) types.set(Number(level), type);
  }
  return types;
}

function parseType(kind: string, [first, second]: readonly (string | undefined)[]): DataType | undefined {
  if (isNumericType(kind) || kind === "date" || kind === "string" || kind === "null") return { kind };
  if (kind === "category") return { kind: "string", isCategory: true };
  if (kind === "ordered") return withoutOrder("the names of folders cannot hold one");
  if (kind === "decimal") return { kind, precision: Number(first), scale: Number(second) };
  if (kind === "timestamp") return { kind, unit: first as TimeUnit, zone: second ? unescape(second) : null };
  return undefined;
}
