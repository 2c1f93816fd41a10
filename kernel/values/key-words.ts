import { castColumn, wideType } from "./cast.ts";
import type { Column } from "./column.ts";
import { type DataType, storageType } from "./types.ts";

export function canBeOrdered(type: DataType): boolean {
  return ["string", "binary", "decimal", "unknown"].includes(type.kind) || storageType(type) !== undefined;
}

/** Columns of text or of 8-byte numbers whose order, taken in turn, is the column's. */
export function keyWords(column: Column): Column[] {
  const { type, length, validity, values } = column;
  if (column.offsets || column.dictionary) return [column];
  if (type.kind !== "decimal") return [castColumn(column, { kind: wideType(type) })];
  const half = (word: number): BigInt64Array =>
    BigInt64Array.from({ length }, (_, row) => (values as BigInt64Array)[2 * row + word]);
  return [
    { type: { kind: "int64" }, length, validity, values: half(1) },
    { type: { kind: "uint64" }, length, validity, values: new BigUint64Array(half(0).buffer) },
  ];
}
