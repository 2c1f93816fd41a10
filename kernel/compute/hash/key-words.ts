import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, isLongDecimal, storageType } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import type { ReduceKernels } from "../reduce/kernels.ts";
import { Arena } from "../runtime/arena.ts";
import { valuesInput } from "../runtime/column-inputs.ts";

export function canBeOrdered(type: DataType): boolean {
  return ["string", "binary", "decimal", "unknown"].includes(type.kind) || storageType(type) !== undefined;
}

/** Columns of text or of 8-byte numbers whose order, taken in turn, is the column's. */
export function keyWords(column: Column, allocate?: Allocate): Column[] {
  const { type, length, validity } = column;
  if (column.offsets || column.dictionary) return [column];
  if (!isLongDecimal(type)) return [castColumn(column, { kind: wideType(type) }, allocate)];
  using arena = new Arena<ReduceKernels>();
  const words = valuesInput(arena, column, 0, length);
  const [low, high] = [new BigUint64Array(length), new BigInt64Array(length)].map((half, at) =>
    arena.output(half, (out) => arena.exports.copyStrided(words + 8 * at, 16, length, out, 8)),
  );
  return [
    { type: { kind: "int64" }, length, validity, values: high },
    { type: { kind: "uint64" }, length, validity, values: low },
  ];
}
