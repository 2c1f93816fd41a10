// The types of decimal columns, and the digits in their rows.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import { decimalText, FLOAT64_DIGITS, GREATEST_EXACT_POWER, magnitude, rescaled } from "../../values/decimal.ts";
import { allocate as allocateFresh, isNumericType, itemSize } from "../../values/numeric-types.ts";
import { isInteger } from "../../values/promotion.ts";
import { type DataType, type DecimalType, INT64, isLongDecimal, typeName } from "../../values/types.ts";
import { computeDigits, type DecimalShape, digitsAt } from "../decimal/arithmetic.ts";
import { castColumn, firstRowWhere } from "../elementwise/cast.ts";
import { apply, cast, input } from "../elementwise/ir.ts";
import { isValid, validityFrom } from "../select/validity.ts";
import { parseNumbers } from "../text/numbers.ts";
import { evaluateColumn } from "./evaluate.ts";

/** The digits of an integer, by its bytes. */
const INTEGER_DIGITS: Record<number, number> = { 1: 3, 2: 5, 4: 10, 8: 20 };

/** A precision beyond the widest is cut to that, and the values are then checked. */
export function cappedDecimal(precision: number, scale: number): DecimalType {
  return { kind: "decimal", precision: Math.min(precision, WIDEST_DECIMAL), scale };
}

/** The type as a decimal, if it is one or an integer. */
export function decimalTypeOf(type: DataType): DecimalType | undefined {
  const { kind } = type;
  if (isNumericType(kind) && isInteger(kind)) return cappedDecimal(INTEGER_DIGITS[itemSize(kind)], 0);
  return type.kind === "decimal" ? type : undefined;
}

/** The precision that holds all of the types, which may be more than a decimal can have, and their scale. */
export function spanning(types: readonly DecimalType[]): [precision: number, scale: number] {
  const scale = Math.max(...types.map((type) => type.scale));
  return [Math.max(...types.map((type) => type.precision - type.scale)) + scale, scale];
}

/** The type for a decimal beside another, or beside an integer. */
export function commonDecimal(a: DataType, b: DataType): DecimalType | undefined {
  if (a.kind !== "decimal" && b.kind !== "decimal") return undefined;
  const [first, second] = [a, b].map(decimalTypeOf);
  return first && second && cappedDecimal(...spanning([first, second]));
}

export function scaleOf(type: DataType): number {
  return type.kind === "decimal" ? type.scale : 0;
}

/**
 * @param digitsOf Is asked for the rows that are present. Where it gives nothing, the row is missing.
 * @param onMisfit Is told of digits that are too many for the type. If it returns, the row is missing.
 */
export function decimalColumn(
  { type, length, validity }: DecimalShape,
  digitsOf: (row: number) => bigint | undefined,
  allocate: Allocate = allocateFresh,
  onMisfit: (digits: bigint) => void = (digits) => {
    throw new DaskError(`${decimalText(digits, type.scale)} does not fit in ${typeName(type)}.`);
  },
): Column {
  const limit = 10n ** BigInt(type.precision);
  const words = isLongDecimal(type) ? 2 : 1;
  const values = (allocate("int64", words * length) as BigInt64Array).fill(0n);
  const present = (allocate("uint8", length) as Uint8Array).fill(0);
  const column = { type, length, validity, values };
  for (let row = 0; row < length; row++) {
    const digits = isValid(column, row) ? digitsOf(row) : undefined;
    if (digits === undefined) continue;
    if (magnitude(digits) >= limit) {
      onMisfit(digits);
      continue;
    }
    values[words * row] = digits;
    if (words === 2) values[2 * row + 1] = digits >> 64n;
    present[row] = 1;
  }
  return { ...column, validity: validityFrom(present, allocate) };
}

/** Converts decimals or integers. To drop a digit is an error. */
export function castToDecimal(
  column: Column,
  type: DecimalType,
  allocate: Allocate = allocateFresh,
  onMisfit?: () => void,
): Column {
  const from = column.type;
  const places = type.scale - scaleOf(from);
  const isWider = from.kind === "decimal" && places === 0 && from.precision <= type.precision;
  if (isWider && isLongDecimal(from) === isLongDecimal(type)) return { ...column, type };
  if (decimalTypeOf(from) && from.kind !== "uint64") {
    const digits = from.kind === "decimal" ? column : castColumn(column, INT64, allocate);
    const factor = 10n ** BigInt(Math.abs(places));
    const result = computeDigits(places < 0 ? "exactDiv" : "mul", [digits, factor], { ...column, type }, allocate);
    if (result) return result;
  }
  const digitsOf = (row: number): bigint => {
    const digits = rescaled([digitsAt(column, row), scaleOf(from)], type.scale);
    if (digits !== undefined) return digits;
    const text = decimalText(digitsAt(column, row), scaleOf(from));
    throw new DaskError(`${text} has more digits than ${typeName(type)}. Use round(${type.scale}) first.`);
  };
  return decimalColumn({ ...column, type }, digitsOf, allocate, onMisfit);
}

/** Converts text or floats in kernels. It gives nothing if some row has many digits, or does not fit. */
export function plainDecimals(column: Column, type: DecimalType, allocate: Allocate): Column | undefined {
  if (column.dictionary || type.scale < 0) return undefined;
  const digits = (column.type.kind === "string" ? parseNumbers : digitsOfFloats)(column, type.scale, allocate);
  return digits && computeDigits("mul", [digits, 1n], { ...column, type }, allocate);
}

/** No two numerals of 15 digits read as one float, so digits that divide back to the float are its shortest text. */
function digitsOfFloats(floats: Column, scale: number, allocate: Allocate): Column | undefined {
  if (floats.type.kind !== "float64" || scale > GREATEST_EXACT_POWER) return undefined;
  const [value, power] = [input(0, "float64"), Number(`1e${scale}`)];
  const digits = apply("rint", [apply("mul", [value, power])]);
  const isLong = apply("ge", [apply("abs", [digits]), 10 ** FLOAT64_DIGITS]);
  const isOther = apply("ne", [apply("div", [digits, power]), value]);
  if (firstRowWhere(apply("or", [isLong, isOther]), floats, allocate) >= 0) return undefined;
  return evaluateColumn(cast(digits, "int64"), floats, INT64, allocate);
}
