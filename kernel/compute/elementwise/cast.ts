import { bytesOf } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import {
  allocate as allocateFresh,
  isFloat,
  type NumericType,
  type TypedArray,
  type WideType,
} from "../../values/numeric-types.ts";
import { type DataType, storageType } from "../../values/types.ts";
import { packBits, unpackBits } from "../select/bits.ts";
import { isValid } from "../select/validity.ts";
import { cast, input, type IrNode } from "./ir.ts";
import { misfits } from "./misfits.ts";
import { Program } from "./program.ts";

/** The column's values as tiles take them: a bool is a byte. */
export function tileValues({ type, values, length }: Column, allocate?: Allocate): TypedArray {
  return type.kind === "bool" ? unpackBits(values as Uint8Array, length, allocate) : values;
}

/** The 8-byte type that holds every value of a number or time type. */
export function wideType(type: DataType): WideType {
  return isFloat(type.kind) ? "float64" : type.kind.startsWith("uint") ? "uint64" : "int64";
}

/** Converts the stored numbers of a number or time column as NumPy's `astype` does, with no change of unit. */
export function castColumn(column: Column, type: DataType, allocate: Allocate = allocateFresh): Column {
  const [from, to] = [storageType(column.type), storageType(type)] as NumericType[];
  if (from === to) return { ...column, type };
  using program = new Program([cast(input(0, from), to)]);
  const [values] = program.run([tileValues(column, allocate)], column.length, allocate);
  return { ...column, type, values: to === "bool" ? packBits(values as Uint8Array, allocate) : values };
}

/** The first row that has a value for which a test of input 0 is true, or -1. */
export function firstRowWhere(test: IrNode, column: Column, allocate: Allocate): number {
  using program = new Program([test]);
  const flags = bytesOf(program.run([column.values], column.length, allocate)[0]);
  let row = flags.indexOf(1);
  while (row >= 0 && !isValid(column, row)) row = flags.indexOf(1, row + 1);
  return row;
}

export const INEXACT_ADVICE = 'Give the values one type with astype: "float64" rounds long integers.';

/** `castColumn` to a type that other numbers call for. A value that it would change is an error. */
export function castColumnExactly(column: Column, type: DataType, allocate: Allocate = allocateFresh): Column {
  const [from, to] = [storageType(column.type), storageType(type)] as NumericType[];
  const test = misfits(input(0, from), to);
  const row = test ? firstRowWhere(test, column, allocate) : -1;
  if (row >= 0) throw new DaskError(`${column.values[row]} does not fit exactly in ${to}. ${INEXACT_ADVICE}`);
  return castColumn(column, type, allocate);
}
