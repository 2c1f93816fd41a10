// Exact arithmetic on decimals. Up to 18 digits, it is that of int64 tiles; beyond, that of bigints.
import { DaskError, quote } from "../../base/errors.ts";
import { type ElementwiseOp, rowOf } from "../../simd/elementwise.ts";
import { isFloat, itemSize, type NumericType } from "../../simd/numeric-types.ts";
import type { Allocate } from "../../values/allocate.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import { displayColumn } from "../../values/display.ts";
import { type DataType, FLOAT64, INT64, STRING, typeName } from "../../values/types.ts";
import { bothValid, isValid } from "../../values/validity.ts";
import { type Bound, castTo } from "./bound.ts";
import { byKernel, isNull, isNumeric, onTiles } from "./build.ts";
import { type Kernel, type KernelSetting, repeated } from "./kernel.ts";

type Decimal = DataType & { readonly kind: "decimal" };

export const INT64_DIGITS = 18;
const FLOAT64_DIGITS = 15;
/** The digits of an integer, by its bytes. */
const INTEGER_DIGITS: Record<number, number> = { 1: 3, 2: 5, 4: 10, 8: 20 };

const EXACT = {
  add: (a: bigint, b: bigint) => a + b,
  sub: (a: bigint, b: bigint) => a - b,
  mul: (a: bigint, b: bigint) => a * b,
  neg: (a: bigint) => -a,
  abs: (a: bigint) => (a < 0n ? -a : a),
  sign: (a: bigint, b: bigint) => (a < b ? -1n : a > b ? 1n : 0n),
};

export interface Exactly {
  readonly op: keyof typeof EXACT;
  /** What brings each argument to the common scale. */
  readonly factors: readonly bigint[];
}

export const isDecimal = ({ type }: Bound): boolean => type.kind === "decimal";

export function decimalType(precision: number, scale: number): Decimal {
  if (precision >= 1 && precision <= WIDEST_DECIMAL && scale <= precision) return { kind: "decimal", precision, scale };
  throw new DaskError(`A decimal has 1 to ${WIDEST_DECIMAL} digits, those after the point included.`);
}

/** A decimal as the nearest float64. Any other type stays as it is. */
export function asFloat(arg: Bound): Bound {
  const { type } = arg;
  if (type.kind !== "decimal") return arg;
  if (type.precision > FLOAT64_DIGITS || type.scale < 0) return byKernel("convert", FLOAT64, [arg]);
  return onTiles("div", castTo(FLOAT64, byKernel("lowWords", INT64, [arg])), 10 ** type.scale);
}

/** A literal stands for the digits that it is written with. A column of floats has no exact decimal. */
function asDecimal(arg: Bound): Bound | undefined {
  if (isDecimal(arg)) return arg;
  if (arg.kind === "literal") {
    const text = isNull(arg) ? null : String(arg.value);
    const [digits, scale] = parseDecimal(text ?? "0") ?? [];
    if (digits === undefined || scale === undefined) return undefined;
    const precision = Math.max(String(EXACT.abs(digits)).length, scale);
    if (precision > WIDEST_DECIMAL) return undefined;
    return byKernel("toDecimal", decimalType(precision, scale), [{ kind: "literal", type: STRING, value: text }]);
  }
  if (!isNumeric(arg) || isFloat(arg.type.kind) || arg.type.kind === "bool") return undefined;
  return byKernel("toDecimal", decimalType(INTEGER_DIGITS[itemSize(arg.type.kind as NumericType)], 0), [arg]);
}

function asDecimals(args: readonly Bound[]): Bound[] | undefined {
  const decimals = args.map(asDecimal);
  return decimals.every((each) => each !== undefined) ? decimals : undefined;
}

/** The precision that holds all of the types, which may be more than a decimal can have, and their scale. */
function spanning(types: readonly Decimal[]): [precision: number, scale: number] {
  const scale = Math.max(...types.map((type) => type.scale));
  return [Math.max(...types.map((type) => type.precision - type.scale)) + scale, scale];
}

function product(types: readonly Decimal[]): [precision: number, scale: number] {
  return [types[0].precision + types[1].precision, types[0].scale + types[1].scale];
}

export function inCommonDecimal(args: readonly Bound[]): Bound[] | undefined {
  const decimals = asDecimals(args);
  if (!decimals) return undefined;
  const [precision, scale] = spanning(decimals.map((arg) => arg.type as Decimal));
  const type = decimalType(Math.min(precision, WIDEST_DECIMAL), scale);
  return decimals.map((arg) => (typeName(arg.type) === typeName(type) ? arg : byKernel("toDecimal", type, [arg])));
}

/** Comparisons, sums, differences and products are exact. The other operators, and any with floats, give floats. */
export function decimalOperator(op: ElementwiseOp, args: readonly Bound[]): Bound | undefined {
  const exactOp = rowOf(op).answers ? "sign" : (Object.keys(EXACT) as Exactly["op"][]).find((name) => name === op);
  const decimals = exactOp && asDecimals(args);
  if (!decimals) return args.map(asFloat).every(isNumeric) ? onTiles(op, ...args.map(asFloat)) : undefined;

  const types = decimals.map((arg) => arg.type as Decimal);
  const [digits, scale] = op === "mul" ? product(types) : spanning(types);
  const precision = digits + Number(op === "add" || op === "sub");
  const factors = types.map((type) => (op === "mul" ? 1n : 10n ** BigInt(scale - type.scale)));
  const type = decimalType(Math.min(precision, WIDEST_DECIMAL), scale);
  if (precision <= INT64_DIGITS) {
    const result = onTiles(op, ...decimals.map((arg, at) => scaledDigits(args[at], arg, factors[at])));
    return exactOp === "sign" ? result : byKernel("fromLowWords", type, [result]);
  }
  const result = byKernel("exactly", type, decimals, { op: exactOp, factors } satisfies Exactly);
  return exactOp === "sign" ? onTiles(op, byKernel("lowWords", INT64, [result]), 0) : result;
}

/** A literal's digits are worked out once, and not for each row. */
function scaledDigits(given: Bound, decimal: Bound, factor: bigint): Bound | bigint {
  const [digits] = (given.kind === "literal" && parseDecimal(String(given.value))) || [];
  if (digits !== undefined && !isDecimal(given)) return digits * factor;
  return onTiles("mul", byKernel("lowWords", INT64, [decimal]), factor);
}

function parseDecimal(text: string): [digits: bigint, scale: number] | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(text.trim());
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = 0] = match;
  const scale = fraction.length - Number(exponent);
  return [BigInt(sign + whole + fraction) * 10n ** BigInt(Math.max(0, -scale)), Math.max(0, scale)];
}

function decimalColumn(shape: Omit<Column, "values">, digitsAt: (row: number) => bigint, allocate: Allocate): Column {
  const { precision, scale } = shape.type as Decimal;
  const limit = 10n ** BigInt(precision);
  const values = allocate("int64", 2 * shape.length) as BigInt64Array;
  const column = { ...shape, values };
  for (let row = 0; row < shape.length; row++) {
    const digits = isValid(column, row) ? digitsAt(row) : 0n;
    if (EXACT.abs(digits) >= limit)
      throw new DaskError(`${Number(digits) / 10 ** scale} does not fit in ${typeName(shape.type)}.`);
    values[2 * row] = digits;
    values[2 * row + 1] = digits >> 64n;
  }
  return column;
}

function wordsOf({ values }: Pick<Column, "values">): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

export const DECIMAL_KERNELS = {
  lowWords({ type, allocate }: KernelSetting): Kernel {
    return ([{ length, validity, values: decimals }]) => {
      const values = allocate("int64", length);
      const [from, to] = [wordsOf({ values: decimals }), wordsOf({ values })];
      for (let at = 0; at < to.length; at += 2) {
        to[at] = from[2 * at];
        to[at + 1] = from[2 * at + 1];
      }
      return { type, length, validity, values };
    };
  },

  fromLowWords({ type, allocate }: KernelSetting): Kernel {
    return ([column]) => {
      const values = allocate("int64", 2 * column.length);
      const [from, to] = [wordsOf(column), wordsOf({ values })];
      for (let at = 0; at < 2 * column.length; at += 2) {
        to[2 * at] = from[at];
        to[2 * at + 1] = from[at + 1];
        to[2 * at + 2] = to[2 * at + 3] = from[at + 1] >> 31;
      }
      return { ...column, type, values };
    };
  },

  exactly({ type, option: { op, factors }, allocate }: KernelSetting<Exactly>): Kernel {
    return (args, length) => {
      const [a, b = a] = args.map((arg) => repeated(arg, length, allocate));
      const read = ({ values }: Column, row: number): bigint =>
        ((values[2 * row + 1] as bigint) << 64n) + BigInt.asUintN(64, values[2 * row] as bigint);
      const digitsAt = (row: number): bigint => EXACT[op](read(a, row) * factors[0], read(b, row) * (factors[1] ?? 1n));
      return decimalColumn(
        { type, length, validity: bothValid(a.validity, b.validity, length, allocate) },
        digitsAt,
        allocate,
      );
    };
  },

  /** Digits past the type's scale are refused, not rounded. */
  toDecimal({ type, allocate }: KernelSetting): Kernel {
    const { scale } = type as Decimal;
    return ([column]) => {
      const texts = displayColumn(column) as string[];
      const digitsAt = (row: number): bigint => {
        const [digits, own] = parseDecimal(texts[row]) ?? [];
        const shifted = (digits ?? 0n) * 10n ** BigInt(scale);
        if (own !== undefined && shifted % 10n ** BigInt(own) === 0n) return shifted / 10n ** BigInt(own);
        throw new DaskError(`${quote(texts[row])} cannot be read as ${typeName(type)}. Round a float first.`);
      };
      return decimalColumn({ type, length: column.length, validity: column.validity }, digitsAt, allocate);
    };
  },
};
