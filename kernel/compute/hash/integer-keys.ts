// Keys that are stored as integers, which need no hashing if they lie close together.
import type { Column } from "../../values/column.ts";
import { isFloat, itemSize, type NumericType } from "../../values/numeric-types.ts";
import { type DataType, storageType } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import { extremesOf } from "../reduce/extremes.ts";
import type { Arena } from "../runtime/arena.ts";
import { valuesInput } from "../runtime/column-inputs.ts";
import { filterRows } from "../select/take.ts";
import type { HashKernels, KeyInput } from "./kernels.ts";

export type KeyRange = readonly [least: bigint, greatest: bigint];

export function isIntegerKey(type: DataType): boolean {
  const storage = storageType(type);
  return storage !== undefined && !isFloat(storage);
}

function widened(arena: Arena, column: Column): Column {
  const storage = storageType(column.type) as NumericType;
  if (storage === "int32" || itemSize(storage) === 8) return column;
  return castColumn(column, { kind: wideType(column.type) }, arena.allocate);
}

export function keyInput(arena: Arena, column: Column): KeyInput {
  const keys = widened(arena, column);
  return [valuesInput(arena, keys, 0, keys.length), keys.values.BYTES_PER_ELEMENT === 8, keys.length];
}

/** The range of the keys that are present, if any is. */
export function keyRange(arena: Arena, column: Column): KeyRange | undefined {
  const { length, validity } = column;
  const all = { length, columns: [widened(arena, column)] };
  const [present] = (validity ? filterRows(all, validity, arena.allocate) : all).columns;
  if (present.length === 0) return undefined;
  const { values } = extremesOf(present);
  return [BigInt(values[0]), BigInt(values[1])];
}

export function spanOf([least, greatest]: KeyRange): bigint {
  return greatest - least + 1n;
}

export function powerOfTwoFor(count: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(count, 2)));
}

/** Writes a uint32 for each key: its distance from `least` but at most `span`, or else a hash below that power of two. */
export function writePositions(
  { exports }: Arena<HashKernels>,
  keys: KeyInput,
  { least, span }: { readonly least?: bigint; readonly span: number },
  out: number,
): void {
  if (least === undefined) exports.hashesOfKeys(...keys, Math.log2(span), out);
  else exports.offsetsOfKeys(...keys, least, span, out);
}
