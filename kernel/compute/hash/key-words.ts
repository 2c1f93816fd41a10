import type { Column } from "../../values/column.ts";
import { type DataType, storageType } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";

export function canBeOrdered(type: DataType): boolean {
  return ["string", "binary", "decimal", "unknown"].includes(type.kind) || storageType(type) !== undefined;
}

/** Columns of text or of 8-byte numbers whose order, taken in turn, is the column's. */
export function keyWords(column: Column): Column[] {
  const { type, length, validity, values } = column;
  if (column.offsets || column.dictionary) return [column];
  if (type.kind !== "decimal") return [castColumn(column, { kind: wideType(type) })];
  const [low, high] = [new BigUint64Array(length), new BigInt64Array(length)];
  for (let row = 0; row < length; row++) {
    low[row] = (values as BigInt64Array)[2 * row];
    high[row] = (values as BigInt64Array)[2 * row + 1];
  }
  return [
    { type: { kind: "int64" }, length, validity, values: high },
    { type: { kind: "uint64" }, length, validity, values: low },
  ];
}
