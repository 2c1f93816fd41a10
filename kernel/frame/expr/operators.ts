// What each operator means for each type.
import { DaskError } from "../../base/errors.ts";
import { type ElementwiseOp, rowOf } from "../../compute/elementwise/functions.ts";
import type { Match } from "../../compute/text/functions.ts";
import { BOOL, type DataType, INT64, STRING, typeName } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { byKernel, expected, isNull, isNumeric, isText, onTiles, type Rule } from "./build.ts";
import { decimalOperator, isDecimal, roundDecimal } from "./decimals.ts";
import { integerOperator, isArithmetic, isWhole, roundIntegers } from "./integers.ts";
import { compareNumbers, inCommonNumber, widenLiterals } from "./numbers.ts";
import { compareTimes, timeOperator } from "./time/arithmetic.ts";
import { isTime } from "./time/ticks.ts";

const INT8: DataType = { kind: "int8" };

export function bindOperator(op: ElementwiseOp, args: readonly Bound[]): Bound {
  const { answers } = rowOf(op);
  if (args.every(isNumeric)) return answers ? compareNumbers(op, args) : computeNumbers(op, args);
  if (answers && args.some(isNull)) return onTiles(op, null, null);
  const bound = answers ? compare(op, args[0], args[1]) : compute(op, args);
  if (bound) return bound;
  const types = args.map((arg) => typeName(arg.type));
  throw new DaskError(
    answers ? types.join(" cannot be compared with ") + "." : `${op} is not defined for ${types.join(" and ")}.`,
  );
}

function computeNumbers(op: ElementwiseOp, args: readonly Bound[]): Bound {
  // Bools alone are counted by a sum. Their other operators stay logical, or are refused.
  const isLogical = op !== "add" && args.every(({ type }) => type.kind === "bool");
  if (!args.every(isWhole) || args.some(isNull) || isLogical) return onTiles(op, ...widenLiterals(args));
  if (isArithmetic(op)) return integerOperator(op, args);
  return onTiles(op, ...(op === "div" || args.length === 1 ? args : inCommonNumber(args[0], args[1])));
}

function compare(op: ElementwiseOp, a: Bound, b: Bound): Bound | undefined {
  if (isTime(a) || isTime(b)) return compareTimes(op, a, b);
  if (isText(a) && isText(b)) return compareTexts(op, a, b);
  return [a, b].some(isDecimal) ? decimalOperator(op, [a, b]) : undefined;
}

function compareTexts(op: ElementwiseOp, a: Bound, b: Bound): Bound {
  if (b.kind !== "literal" || typeof b.value !== "string") return onTiles(op, byKernel("compareText", INT8, [a, b]), 0);
  if (op !== "eq" && op !== "ne") return onTiles(op, byKernel("compareWithText", INT8, [a], b.value), 0);
  return onTiles(op, byKernel("matchText", BOOL, [a], { needle: b.value, place: "whole" } satisfies Match), true);
}

function compute(op: ElementwiseOp, args: readonly Bound[]): Bound | undefined {
  if (args.some(isTime)) return timeOperator(op, args[0], args[1]);
  if (args.some(isDecimal)) return decimalOperator(op, args);
  if (op !== "add" || !args.every((arg) => arg.type.kind === "string" || isNull(arg))) return undefined;
  return byKernel(
    "concatText",
    STRING,
    args.map((arg) => (isNull(arg) ? { ...arg, type: STRING } : arg)),
  );
}

export const NUMBER_RULES = {
  round([x], decimals: number): Bound {
    if (isDecimal(x)) return roundDecimal(x, decimals);
    if (!isNumeric(x)) throw expected("numbers", x);
    return isWhole(x) && decimals < 0 ? roundIntegers(x, decimals) : onTiles("roundTo", x, decimals);
  },

  /** What `diff` takes of a value and an earlier one. Unlike `sub`, it may be negative for uint64. */
  difference([a, b]): Bound {
    const { kind } = a.type;
    if (kind === "bool") return onTiles("xor", a, b);
    return isWhole(a) ? integerOperator("sub", [a, b], INT64) : bindOperator("sub", [a, b]);
  },
} satisfies Record<string, Rule>;
