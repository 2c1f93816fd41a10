// Exact arithmetic on decimals. Up to 18 digits, it is that of int64 tiles; beyond, that of 128-bit kernels, and of
// bigints for a batch that even those cannot hold.
import { DaskError, quote } from "../../base/errors.ts";
import {
  cappedDecimal,
  castToDecimal,
  decimalColumn,
  decimalTypeOf,
  plainDecimals,
  scaleOf,
  spanning,
} from "../../compute/convert/decimal-column.ts";
import { displayColumn } from "../../compute/convert/display.ts";
import { computeDigits, type DecimalShape, decimalsToFloats, digitsAt } from "../../compute/decimal/arithmetic.ts";
import { type ElementwiseOp, rowOf } from "../../compute/elementwise/functions.ts";
import { bothValid, isValid } from "../../compute/select/validity.ts";
import { WIDEST_DECIMAL } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import {
  decimalText,
  FLOAT64_DIGITS,
  isAnyNumber,
  magnitude,
  parseDecimal,
  rescaled,
  roundedQuotient,
  type Unscaled,
  unscaledOf,
} from "../../values/decimal.ts";
import { type DecimalType, FLOAT64, INT64, INT64_DIGITS, isLongDecimal, typeName } from "../../values/types.ts";
import { type Bound, castTo } from "./bound.ts";
import { bindLiteral, byKernel, isNull, isNumeric, onTiles } from "./build.ts";
import { fallible } from "./checks.ts";
import { fromLiteral } from "./expression.ts";
import { type Kernel, type KernelSetting, repeated } from "./kernel.ts";

/** A product with more places than this would have too little room before its point. */
const MOST_PRODUCT_PLACES = 24;
/** Such a product keeps at least these, as many as Spark's default type has. */
const KEPT_PRODUCT_PLACES = 18;

const WIDEST = cappedDecimal(WIDEST_DECIMAL, 0);

const modulo = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;

/** No result is a missing value. */
const EXACT = {
  add: (a: bigint, b: bigint) => a + b,
  sub: (a: bigint, b: bigint) => a - b,
  mul: (a: bigint, b: bigint) => a * b,
  floordiv: (a: bigint, b: bigint) => (b === 0n ? undefined : (a - modulo(a, b)) / b),
  mod: (a: bigint, b: bigint) => (b === 0n ? undefined : modulo(a, b)),
  abs: magnitude,
  sign: (a: bigint, b: bigint) => (a < b ? -1n : a > b ? 1n : 0n),
};

export interface Exactly {
  readonly op: keyof typeof EXACT;
  /** What brings each argument to the common scale. */
  readonly factors: readonly bigint[];
  /** That of the operator's result, which may be more than its type keeps. */
  readonly scale: number;
}

export const isDecimal = ({ type }: Bound): boolean => type.kind === "decimal";

export function decimalType(precision: number, scale: number): DecimalType {
  if (precision >= 1 && precision <= WIDEST_DECIMAL && scale <= precision) return { kind: "decimal", precision, scale };
  throw new DaskError(`A decimal has 1 to ${WIDEST_DECIMAL} digits, those after the point included.`);
}

/** A decimal as the nearest float64. Any other type stays as it is. */
export function asFloat(arg: Bound): Bound {
  const { type } = arg;
  if (type.kind !== "decimal") return arg;
  if (type.precision > FLOAT64_DIGITS || type.scale < 0) return byKernel("decimalsToFloats", FLOAT64, [arg]);
  return onTiles("div", castTo(FLOAT64, shortDigits(arg)), 10 ** type.scale);
}

/** Converts decimals or integers. To drop a digit is an error. */
export function toDecimal(arg: Bound, type: DecimalType): Bound {
  if (typeName(arg.type) === typeName(type)) return arg;
  const [own, converted] = [decimalTypeOf(arg.type), byKernel("rescale", type, [arg])];
  const isWider = own && own.scale <= type.scale && own.precision - own.scale <= type.precision - type.scale;
  if (!isWider) return fallible(converted);
  return isLongDecimal(type) ? converted : castTo(type, shortDigits(arg, 10n ** BigInt(type.scale - own.scale)));
}

/** A literal stands for the digits that it is written with. A column of floats has no exact decimal. */
function asDecimal(arg: Bound): Bound | undefined {
  if (arg.kind !== "literal") {
    const type = decimalTypeOf(arg.type);
    return type && toDecimal(arg, type);
  }
  if (isNull(arg)) return isDecimal(arg) ? arg : { ...arg, type: decimalType(1, 0) };
  const [digits, scale] = literalDigits(arg) ?? [];
  if (digits === undefined || scale === undefined) return undefined;
  const precision = Math.max(String(magnitude(digits)).length, scale);
  return precision > WIDEST_DECIMAL ? undefined : { ...arg, type: decimalType(precision, scale) };
}

function literalDigits(arg: Bound): Unscaled | undefined {
  const value = arg.kind === "literal" && fromLiteral(arg.value);
  return typeof value === "string" ? parseDecimal(value) : isAnyNumber(value) ? unscaledOf(value) : undefined;
}

function asDecimals(args: readonly Bound[]): Bound[] | undefined {
  const decimals = args.map(asDecimal);
  return decimals.every((each) => each !== undefined) ? decimals : undefined;
}

const typesOf = (decimals: readonly Bound[]): DecimalType[] => decimals.map((arg) => arg.type as DecimalType);

export function inCommonDecimal(args: readonly Bound[]): Bound[] | undefined {
  const decimals = asDecimals(args);
  return decimals?.map((arg) => toDecimal(arg, cappedDecimal(...spanning(typesOf(decimals)))));
}

/** As in Spark, a product that is too wide gives up places. Unlike there, a value that needs them is an error. */
function productType(precision: number, scale: number, types: readonly DecimalType[]): DecimalType {
  if (scale <= MOST_PRODUCT_PLACES) return cappedDecimal(precision, scale);
  const placesLeft = WIDEST_DECIMAL - (precision - scale);
  return cappedDecimal(precision, Math.min(scale, Math.max(placesLeft, KEPT_PRODUCT_PLACES, ...types.map(scaleOf))));
}

/** Division, powers and any operator with a column of floats give floats. The others are exact. */
export function decimalOperator(op: ElementwiseOp, args: readonly Bound[]): Bound | undefined {
  if (op === "neg") return negated(args[0]);
  const exactOp = rowOf(op).answers ? "sign" : (Object.keys(EXACT) as Exactly["op"][]).find((name) => name === op);
  const decimals = exactOp && asDecimals(args);
  if (!decimals) return args.map(asFloat).every(isNumeric) ? withFloats(op, args) : undefined;

  const types = typesOf(decimals);
  const [a, b] = types;
  const [digits, common] = op === "mul" ? [a.precision + b.precision, a.scale + b.scale] : spanning(types);
  const precision = digits + Number(op === "add" || op === "sub");
  const factors = types.map((type) => (op === "mul" ? 1n : 10n ** BigInt(common - type.scale)));
  const scale = op === "floordiv" ? 0 : common;
  const type = op === "mul" ? productType(precision, scale, types) : cappedDecimal(precision, scale);
  if (precision <= INT64_DIGITS) {
    const result = onTiles(op, ...decimals.map((arg, at) => shortDigits(arg, factors[at])));
    return exactOp === "sign" ? result : castTo(type, result);
  }
  const option: Exactly = { op: exactOp, factors, scale };
  if (exactOp === "sign")
    return onTiles(op, byKernel("exactly", decimalType(1, 0), decimals, { ...option, scale: 0 }), 0);
  return fitting(byKernel("exactly", type, decimals, option), precision);
}

function negated(arg: Bound): Bound {
  const { type } = arg;
  if (!isLongDecimal(type)) return castTo(type, onTiles("neg", shortDigits(arg)));
  const option: Exactly = { op: "sub", factors: [1n, 1n], scale: scaleOf(type) };
  return byKernel("exactly", type, [{ kind: "literal", type, value: 0 }, arg], option);
}

/** Several long decimals have the same nearest float, so where that is the other side, their digits decide. */
function withFloats(op: ElementwiseOp, args: readonly Bound[]): Bound {
  const long = args.find(({ type }) => type.kind === "decimal" && type.precision > FLOAT64_DIGITS);
  if (!long || !rowOf(op).answers) return onTiles(op, ...args.map(asFloat));
  const float = castTo(FLOAT64, asFloat(args[long === args[0] ? 1 : 0]));
  const excess = byKernel("excessOverFloat", FLOAT64, [long, float, onTiles("sub", asFloat(long), float)]);
  return long === args[0] ? onTiles(op, excess, 0) : onTiles(op, 0, excess);
}

/** A result that may need more digits than a decimal has can fail. */
function fitting(result: Bound, precision: number): Bound {
  return precision > WIDEST_DECIMAL ? fallible(result) : result;
}

/** The digits of integers or of short decimals, as int64. The factor cannot make them overflow. */
export function shortDigits(arg: Bound, factor = 1n): Bound {
  const written = isDecimal(arg) && literalDigits(arg);
  if (written) return bindLiteral((rescaled(written, scaleOf(arg.type)) as bigint) * factor);
  return factor === 1n ? castTo(INT64, arg) : onTiles("mul", castTo(INT64, arg), factor);
}

/** The result has only the places that are kept. Halves go to the even neighbour. */
export function roundDecimal(arg: Bound, places: number): Bound {
  const { precision, scale } = arg.type as DecimalType;
  if (places >= scale) return arg;
  // Any further place to the left rounds everything to 0 as well.
  const kept = Math.max(places, scale - precision - 1);
  const type = cappedDecimal(precision - scale + 1 + Math.max(kept, 0), Math.max(kept, 0));
  if (precision >= INT64_DIGITS) return fitting(byKernel("roundDecimal", type, [arg], kept), precision + 1);
  const [digits, divisor] = [shortDigits(arg), 10n ** BigInt(scale - kept)];
  const isOdd = onTiles("mod", onTiles("floordiv", digits, divisor), 2);
  const quotient = onTiles("floordiv", onTiles("add", onTiles("add", digits, divisor / 2n - 1n), isOdd), divisor);
  return castTo(type, onTiles("mul", quotient, 10n ** BigInt(type.scale - kept)));
}

export const DECIMAL_KERNELS = {
  decimalsToFloats({ allocate }: KernelSetting): Kernel {
    return ([column]) => decimalsToFloats(column, allocate);
  },

  exactly({ type, option: { op, factors, scale }, allocate }: KernelSetting<Exactly>): Kernel {
    const divisor = 10n ** BigInt(scale - scaleOf(type));
    const shortened = (digits: bigint | undefined): bigint | undefined => {
      if (digits === undefined || divisor === 1n) return digits;
      if (digits % divisor === 0n) return digits / divisor;
      const text = decimalText(digits, scale);
      throw new DaskError(`The product ${text} has more digits than ${typeName(type)}. Round its factors first.`);
    };
    /** Unless it has too many digits, which its result need not. */
    const scaled = (arg: Column, factor: bigint): Column | undefined =>
      factor === 1n ? arg : computeDigits("mul", [arg, factor], { ...arg, type: WIDEST }, allocate);
    const inKernels = (args: readonly Column[], shape: DecimalShape): Column | undefined => {
      const [a, b] = [0, 1].map((at) => scaled(args[at] ?? args[0], factors[at] ?? 1n));
      const result = a && b && computeDigits(op, [a, b], divisor === 1n ? shape : { ...shape, type: WIDEST }, allocate);
      return result && divisor > 1n ? computeDigits("exactDiv", [result, divisor], shape, allocate) : result;
    };
    return (args, length) => {
      const [first, second] = args.map((arg) => arg.validity && repeated(arg, length, allocate).validity);
      const shape = { type: type as DecimalType, length, validity: bothValid(first, second, length, allocate) };
      const result = inKernels(args, shape);
      if (result) return result;
      const [a, b = a] = args.map((arg) => repeated(arg, length, allocate));
      return decimalColumn(
        shape,
        (row) => shortened(EXACT[op](digitsAt(a, row) * factors[0], digitsAt(b, row) * (factors[1] ?? 1n))),
        allocate,
      );
    };
  },

  /** Puts the sign of the exact difference where the rounded one is 0. A fraction stands for its shortest text. */
  excessOverFloat({ allocate }: KernelSetting): Kernel {
    return (args, length) => {
      const [decimals, floats, rounded] = args.map((arg) => repeated(arg, length, allocate));
      const values = allocate("float64", length) as Float64Array;
      values.set((rounded.values as Float64Array).subarray(0, length));
      for (let row = values.indexOf(0); row >= 0; row = values.indexOf(0, row + 1)) {
        if (!isValid(rounded, row)) continue;
        const float = floats.values[row] as number;
        const [digits, scale] = unscaledOf(Number.isInteger(float) ? BigInt(float) : float) as Unscaled;
        const own = scaleOf(decimals.type);
        const common = Math.max(own, scale);
        const sides = [rescaled([digitsAt(decimals, row), own], common), rescaled([digits, scale], common)];
        values[row] = Number(EXACT.sign(...(sides as [bigint, bigint])));
      }
      return { ...rounded, values };
    };
  },

  roundDecimal({ type, option: places, allocate }: KernelSetting<number>): Kernel {
    return ([column]) => {
      const [divisor, factor] = [column.type, type].map((each) => 10n ** BigInt(scaleOf(each) - places));
      const shape = { ...column, type: type as DecimalType };
      const rounded = computeDigits("roundedDiv", [column, divisor], shape, allocate);
      const result = rounded && factor > 1n ? computeDigits("mul", [rounded, factor], shape, allocate) : rounded;
      return (
        result ?? decimalColumn(shape, (row) => roundedQuotient(digitsAt(column, row), divisor) * factor, allocate)
      );
    };
  },

  rescale({ type, allocate }: KernelSetting): Kernel {
    return ([column]) => castToDecimal(column, type as DecimalType, allocate);
  },

  /** Reads text, or floats by their shortest text. Digits past the type's scale are refused, not rounded. */
  parseDecimals({ type, allocate }: KernelSetting): Kernel {
    return ([column]) => {
      const plain = plainDecimals(column, type as DecimalType, allocate);
      if (plain) return plain;
      const texts = displayColumn(column) as string[];
      const digitsOf = (row: number): bigint => {
        const unscaled = parseDecimal(texts[row]);
        const digits = unscaled && rescaled(unscaled, scaleOf(type));
        if (digits !== undefined) return digits;
        const advice = unscaled ? " Round a float first, or round a decimal that has all of its digits." : "";
        throw new DaskError(`${quote(texts[row])} cannot be read as ${typeName(type)}.${advice}`);
      };
      return decimalColumn({ ...column, type: type as DecimalType }, digitsOf, allocate);
    };
  },
};
