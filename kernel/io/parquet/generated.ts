// Columns that a file implies but does not store.
import { missingColumn } from "../../values/arrow-columns.ts";
import type { Column } from "../../values/column.ts";
import { MS_PER_DAY } from "../../values/time.ts";
import type { DataType } from "../../values/types.ts";
import { conform } from "./conform.ts";
import type { Range } from "./pandas.ts";

export function rangeColumn({ start, step }: Range, firstRow: number, length: number): Column {
  const values = new BigInt64Array(length);
  for (let row = 0; row < length; row++) values[row] = BigInt(start + (firstRow + row) * step);
  return { type: { kind: "int64" }, length, values };
}

/** @param value As a folder's name spells it. */
export function constantColumn(value: string | null, type: DataType, length: number): Column {
  if (value === null) return missingColumn(type, length);
  if (type.kind === "date") {
    return { type, length, values: new Int32Array(length).fill(Date.parse(value) / MS_PER_DAY) };
  }
  if (type.kind === "string") {
    const bytes = new TextEncoder().encode(value);
    const dictionary = { type, length: 1, values: bytes, offsets: Int32Array.of(0, bytes.length) };
    return { type, length, values: new Int32Array(length), dictionary };
  }
  const int64 = { kind: "int64" } as const;
  return conform({ type: int64, length, values: new BigInt64Array(length).fill(BigInt(value)) }, int64, type);
}
