// Kernels on the unscaled digits of decimals. Those that give nothing leave the batch to bigints, which also word the errors.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import { decimalText, GREATEST_EXACT_POWER } from "../../values/decimal.ts";
import { allocate as allocateFresh, type TypedArray } from "../../values/numeric-types.ts";
import { type DataType, type DecimalType, FLOAT64, isLongDecimal, typeName } from "../../values/types.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";

const DIGIT_OPS = ["add", "sub", "mul", "abs", "sign", "floordiv", "mod", "exactDiv", "roundedDiv"] as const;

export type DigitOp = (typeof DIGIT_OPS)[number];

interface DecimalKernels extends Primitives<"multiplyShortDigits" | "digitsToFloats" | "resizeDigits"> {
  computeDigits(...args: (number | bigint)[]): number;
}

/** The rows of a result. */
export type DecimalShape = Pick<Column, "length" | "validity"> & { readonly type: DecimalType };

/** Decimals or int64 values, where one row stands for all; or the digits of a constant. */
export type Digits = Column | bigint;

const DIGITS_LIMIT = 10n ** BigInt(WIDEST_DECIMAL);

const sizeOf = (type: DataType): number => (isLongDecimal(type) ? 16 : 8);

/** The unscaled digits in a row of decimals or integers. */
export function digitsAt({ type, values }: Column, row: number): bigint {
  if (!isLongDecimal(type)) return BigInt(values[row]);
  return ((values[2 * row + 1] as bigint) << 64n) + BigInt.asUintN(64, values[2 * row] as bigint);
}

/**
 * Products are tried in 64 bits first, since few values come near their type's precision. It gives nothing if a result
 * does not fit the type, or is a quotient of more than 64 bits.
 */
export function computeDigits(
  op: DigitOp,
  operands: readonly [Digits, Digits],
  { type, length, validity }: DecimalShape,
  allocate: Allocate,
): Column | undefined {
  if (operands.some((operand) => typeof operand === "bigint" && operand >= DIGITS_LIMIT)) return undefined;
  using arena = new Arena<DecimalKernels>();
  const { exports } = arena;
  const inputs = operands.flatMap((operand) => {
    if (typeof operand === "bigint") return [arena.copyIn(BigInt64Array.of(operand, operand >> 64n)), 16, 0];
    const size = sizeOf(operand.type);
    return [valuesInput(arena, operand, 0, operand.length), size, operand.length === 1 ? 0 : size];
  });
  const [size, limit] = [sizeOf(type), 10n ** BigInt(type.precision)];
  let fits = true;
  const values = arena.output(allocate("int64", (length * size) / 8), (out) => {
    if (length === 0 || (op === "mul" && size === 16 && exports.multiplyShortDigits(length, out, ...inputs))) return;
    const rows = [length, validityInput(arena, { validity }, 0, length)];
    fits = exports.computeDigits(DIGIT_OPS.indexOf(op), ...rows, limit, limit >> 64n, out, size, ...inputs) !== 0;
  });
  return fits ? { type, length, validity, values } : undefined;
}

/** The nearest float64 to each decimal. */
export function decimalsToFloats(column: Column, allocate: Allocate): Column {
  using arena = new Arena<DecimalKernels>();
  const { type, length, validity } = column;
  const { scale } = type as DecimalType;
  const values = allocate("float64", length) as Float64Array;
  let hasNaN = true;
  if (scale < 0 || scale > GREATEST_EXACT_POWER) values.fill(NaN);
  else {
    const digits = [valuesInput(arena, column, 0, length), sizeOf(type), Number(`1e${scale}`)];
    arena.output(values, (out) => (hasNaN = arena.exports.digitsToFloats(length, out, ...digits) !== 0));
  }
  for (let row = 0; hasNaN && row < length; row++)
    if (Number.isNaN(values[row])) values[row] = Number(decimalText(digitsAt(column, row), scale));
  return { type: FLOAT64, length, validity, values };
}

/** Decimals of `size` bytes each, laid out as the type has them. */
export function resizeDecimals(
  values: TypedArray,
  size: number,
  { type, length, validity }: DecimalShape,
  allocate: Allocate = allocateFresh,
): TypedArray {
  using arena = new Arena<DecimalKernels>();
  return arena.output(allocate("int64", (length * sizeOf(type)) / 8), (out) => {
    const present = validityInput(arena, { validity }, 0, length);
    if (arena.exports.resizeDigits(length, present, out, sizeOf(type), arena.input(values), size)) return;
    throw new DaskError(`A decimal has more than the ${type.precision} digits that ${typeName(type)} can hold.`);
  });
}

/** The values as Arrow's Decimal128 has them, whatever their precision. */
export function decimal128Values(column: Column, allocate?: Allocate): TypedArray {
  const { type, length, values } = column;
  if (isLongDecimal(type)) return values.subarray(0, 2 * length);
  const widest = { ...(type as DecimalType), precision: WIDEST_DECIMAL };
  return resizeDecimals(values.subarray(0, length), 8, { type: widest, length }, allocate);
}
