// Integer arithmetic that is exact or an error. It is done in 64 bits, so narrower operands seldom need a check.
import { DaskError } from "../../base/errors.ts";
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import { isFloat, isNumericType, type NumericType } from "../../values/numeric-types.ts";
import { rangeOf } from "../../values/promotion.ts";
import { floorDivide } from "../../values/time.ts";
import { type DataType, FLOAT64, INT64, storageType } from "../../values/types.ts";
import { type Bound, castTo, type Range } from "./bound.ts";
import { bindLiteral, onTiles } from "./build.ts";
import { checked, fallible } from "./checks.ts";

const UINT64: DataType = { kind: "uint64" };

/** A result that wrapped is off by a multiple of 2^64, and its estimate in floats by far less than this. */
const WRAPPED = 2 ** 62;

interface Arithmetic {
  /** How a message writes it. */
  readonly text: string;
  /** Bounds of the result, from those of the operands. */
  readonly range: (a: Range, b: Range) => Range | undefined;
  /** The primitive that tells whether it overflows int64, if there is one. */
  readonly test?: ElementwiseOp;
}

function spanning(...values: readonly bigint[]): Range {
  return [values.reduce((a, b) => (b < a ? b : a)), values.reduce((a, b) => (b > a ? b : a))];
}

const magnitude = ([least, greatest]: Range): bigint => spanning(-least, greatest)[1];

function ofPowers(base: Range, [least, greatest]: Range): Range | undefined {
  if (least < 0n || greatest > 64n) return undefined;
  const most = (magnitude(base) || 1n) ** greatest;
  return [base[0] < 0n ? -most : 0n, most];
}

/** No divisor gives a greater magnitude than the one nearest to 0. */
function ofQuotients(a: Range, [least, greatest]: Range): Range {
  const divisors = [least, greatest, -1n, 1n].filter((each) => each !== 0n && each >= least && each <= greatest);
  return spanning(0n, ...divisors.flatMap((divisor) => a.map((dividend) => floorDivide(dividend, divisor))));
}

const ARITHMETIC = {
  add: { text: "{} + {}", test: "addOverflows", range: (a, b) => [a[0] + b[0], a[1] + b[1]] },
  sub: { text: "{} - {}", test: "subOverflows", range: (a, b) => [a[0] - b[1], a[1] - b[0]] },
  mul: { text: "{} * {}", test: "mulOverflows", range: (a, b) => spanning(...a.flatMap((x) => [x * b[0], x * b[1]])) },
  pow: { text: "{} ** {}", range: ofPowers },
  floordiv: { text: "{} floordiv {}", range: ofQuotients },
  mod: { text: "{} mod {}", range: (_, b) => spanning(0n, ...b) },
  neg: { text: "The negative of {}", range: (a) => [-a[1], -a[0]] },
  abs: { text: "The magnitude of {}", range: (a) => [0n, magnitude(a)] },
} satisfies Partial<Record<ElementwiseOp, Arithmetic>>;

export type ArithmeticOp = keyof typeof ARITHMETIC;

export const isArithmetic = (op: ElementwiseOp): op is ArithmeticOp => op in ARITHMETIC;

/** Whether it is of integers or bools. A bigint is, however long. */
export function isWhole(arg: Bound): boolean {
  if (arg.kind === "literal" && typeof arg.value === "bigint") return true;
  return isNumericType(arg.type.kind) && !isFloat(arg.type.kind);
}

const contains = (outer: Range, inner: Range): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];

/** Bounds of the values of integers, or of the ticks of times. */
export function boundsOf(arg: Bound): Range {
  if (arg.kind === "literal" && isWhole(arg)) return spanning(BigInt((arg.value ?? 0) as number));
  const all = rangeOf(storageType(arg.type) as NumericType);
  const isPassedOn = arg.kind === "tile" && (arg.op === "cast" || arg.op === "mask") && !isFloat(arg.args[0].type.kind);
  const known = arg.range ?? (isPassedOn ? boundsOf(arg.args[0]) : all);
  return contains(all, known) ? known : all;
}

/** Whether an integer type is known to hold every value. */
export function fitsIn(type: NumericType, arg: Bound): boolean {
  return contains(rangeOf(type), boundsOf(arg));
}

/** Whether an integer differs from what the same steps give in floats, by more than their rounding. */
export function hasWrapped(result: Bound, estimate: Bound): Bound {
  return onTiles("gt", onTiles("abs", onTiles("sub", estimate, castTo(FLOAT64, result))), WRAPPED);
}

/** uint64 if an operand is and none is signed, and otherwise int64. A negative literal may be added or subtracted. */
function resultType(op: ArithmeticOp, args: readonly Bound[]): DataType {
  const isSigned = (arg: Bound): boolean =>
    arg.kind === "literal" ? op !== "add" && op !== "sub" && !fitsIn("uint64", arg) : arg.type.kind.startsWith("int");
  return op !== "neg" && args.some(({ type }) => type.kind === "uint64") && !args.some(isSigned) ? UINT64 : INT64;
}

export function integerOperator(op: ArithmeticOp, args: readonly Bound[], type = resultType(op, args)): Bound {
  const long = args.find((arg) => !fitsIn("int64", arg) && !fitsIn("uint64", arg));
  if (long) throw new DaskError(`${boundsOf(long)[0]} does not fit in 64 bits. ${remedyFor(INT64)}`);
  return exactly(op, args, type, `${ARITHMETIC[op].text} does not fit in ${type.kind}. ${remedyFor(type)}`, args);
}

/** What a message advises when a result does not fit the type. */
export function remedyFor({ kind }: DataType): string {
  return `Convert the values first, with astype to ${kind === "uint64" ? '"int64", ' : ""}"float64" or "decimal[38, 0]".`;
}

/**
 * An operator on integers of any types, in int64 or uint64, with a check unless their bounds prove that it fits.
 * @param message That of `checked`, as is `shown`.
 */
export function exactly(
  op: ArithmeticOp,
  operands: readonly (Bound | bigint)[],
  type: DataType,
  message: string,
  shown: readonly Bound[],
): Bound {
  const kind = type.kind as NumericType;
  const args = operands.map((arg) => (typeof arg === "bigint" ? bindLiteral(arg) : arg));
  const [a, b = a] = args;
  if (op === "pow" && b.kind === "literal" && b.value === 2) return exactly("mul", [a, a], type, message, shown);
  const { range, test }: Arithmetic = ARITHMETIC[op];
  const bounds = range(boundsOf(a), boundsOf(b));
  const computed = onTiles(op, ...args.map((arg) => castTo(type, arg)));
  const wrapped = op === "pow" && boundsOf(b)[0] < 0n ? fallible(computed) : computed;
  const misfits = args.filter((arg) => !fitsIn(kind, arg));
  // Sums and products are right modulo 2^64 even if an operand wraps. Quotients are not.
  const spoiled = op === "floordiv" || op === "mod" ? misfits.map((arg) => onTiles("misfits", arg, wrapped)) : [];
  const fits = bounds && contains(rangeOf(kind), bounds);
  if (fits && spoiled.length === 0) return { ...wrapped, range: bounds };

  const estimate = (): Bound => onTiles(op, ...args.map((arg) => castTo(FLOAT64, arg)));
  const overflows = (): Bound => {
    if (kind === "int64" && test && misfits.length === 0) return onTiles(test, a, b);
    if (misfits.length === 0 && (op === "neg" || op === "abs")) return onTiles("eq", a, rangeOf(kind)[0]);
    return op === "floordiv"
      ? onTiles("gt", onTiles("eq", a, -(2n ** 63n)), onTiles("ne", b, -1))
      : hasWrapped(wrapped, estimate());
  };
  const faults = fits ? spoiled : [...spoiled, overflows()];
  return checked(
    wrapped,
    faults.reduce((x, y) => onTiles("or", x, y)),
    message,
    ...shown,
  );
}

/** Rounds integers to a negative number of decimal places. */
export function roundIntegers(arg: Bound, decimals: number): Bound {
  const type = arg.type.kind === "uint64" ? UINT64 : INT64;
  const rounded = onTiles("roundTo", castTo(type, arg), decimals);
  if (arg.type.kind !== type.kind) return rounded;
  // Rounding moves a value by at most half of 10^19, and wrapping by nearly four times that.
  const moved = onTiles("abs", onTiles("sub", castTo(FLOAT64, rounded), castTo(FLOAT64, arg)));
  const half = 5n * 10n ** BigInt(-decimals - 1);
  const isUnitTooLong = 2n * half > rangeOf(type.kind as NumericType)[1];
  const isFaulty = isUnitTooLong
    ? onTiles("or", onTiles("gt", arg, half), onTiles("lt", arg, -half))
    : onTiles("gt", moved, 6e18);
  return checked(rounded, isFaulty, `{} does not fit in ${type.kind} when it is rounded. ${remedyFor(type)}`, arg);
}
