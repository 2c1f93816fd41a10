import type { Column } from "../../values/column.ts";
import { type DataType, STRING } from "../../values/types.ts";
import { columnFromList } from "../convert/from-values.ts";
import { readerOf } from "../convert/to-values.ts";

export type OfString = (text: string) => unknown;

export function mapStrings(column: Column, fn: OfString, type: DataType = STRING): Column {
  const read = readerOf(column);
  const results = new Array<unknown>(column.length);
  for (let row = 0; row < results.length; row++) {
    const text = read(row) as string | null;
    results[row] = text === null ? null : fn(text);
  }
  return columnFromList(results, type);
}
