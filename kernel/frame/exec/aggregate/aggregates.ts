// The aggregates, a row each: the accumulators that it needs, and the expression that makes its result of theirs.
import { DaskError } from "../../../base/errors.ts";
import { wideType } from "../../../compute/elementwise/cast.ts";
import { canBeOrdered } from "../../../compute/hash/key-words.ts";
import type { AccumulatorName } from "../../../compute/reduce/group-accumulator-table.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { BOOL, FLOAT64, INT64, isLongDecimal, typeName } from "../../../values/types.ts";
import { type Bound, castTo } from "../../expr/bound.ts";
import { checked } from "../../expr/checks.ts";
import { isDecimal, shortDigits } from "../../expr/decimals.ts";
import type { AggregateName, FunctionName } from "../../expr/expression.ts";
import { bindCall, bindLiteral, isNumeric, isText } from "../../expr/functions.ts";
import { hasWrapped, isWhole, remedyFor } from "../../expr/integers.ts";
import { isTime } from "../../expr/time/ticks.ts";

/** Asks for accumulators of expressions of some rows. */
export interface States {
  /** @param result Which of the accumulator's results to give. */
  of(name: AccumulatorName, inputs: readonly Bound[], result?: number): Bound;
  quantile(input: Bound, q: number): Bound;
  /** The accumulators of the rows that have each group's distinct values, and the value in such a row. */
  distinct(value: Bound): [States, Bound];
}

type Aggregate = (states: States, args: readonly Bound[], option: unknown) => Bound;

/** Three digits in this base hold any int64, and the sum of 2^40 of them fits one. */
const LIMB = 2 ** 22;
/** A decimal with more places has few digits left for a sum, so its mean is one of floats. */
const MOST_SUMMED_PLACES = 18;

const of = (name: FunctionName, ...args: (Bound | number | null)[]): Bound =>
  bindCall(
    name,
    args.map((arg) => (typeof arg === "number" || arg === null ? bindLiteral(arg) : arg)),
  );

const ifPositive = (test: Bound, value: Bound): Bound => of("where", of("gt", test, 0), value, null);
const widened = (x: Bound): Bound => castTo({ kind: wideType(x.type) }, x);

function numbers(x: Bound): Bound {
  if (isNumeric(x)) return x;
  if (x.type.kind === "decimal") return bindCall("astype", [x], "float64");
  throw new DaskError(`Expected numbers, not ${typeName(x.type)}.`);
}

const floats = (x: Bound): Bound => castTo(FLOAT64, numbers(x));
/** Moments measure integers from a pivot before they round them. */
const wideNumbers = (x: Bound): Bound => (x.type.kind === "int64" || x.type.kind === "uint64" ? x : floats(x));
const size = (states: States): Bound => states.of("count", []);
const count = (states: States, x: Bound): Bound => of("sub", size(states), states.of("missing", [x]));

/** The sum of integers as it wraps around, and the multiple of 2^64 that this lacks. */
const integerSum = (states: States, x: Bound): Bound[] =>
  [0, 1].map((result) => states.of("integerSum", [widened(x)], result));

function tooLarge(what: string, x: Bound, result: Bound): string {
  if (isTime(x)) return `A ${what} does not fit in ${typeName(x.type)}. Use dt.totalSeconds() first.`;
  return `A ${what} does not fit in ${result.type.kind}. ${remedyFor(result.type)}`;
}

function total(states: States, x: Bound): Bound {
  if (x.type.kind === "bool") return states.of("trues", [x]);
  if (isFloat(x.type.kind)) return states.of("sum", [widened(x)]);
  const [wrapped, carry] = integerSum(states, x);
  return checked(wrapped, of("ne", carry, 0), tooLarge("sum", x, wrapped));
}

/** The float64 that is nearest to the sum, which may be past 64 bits. */
function floatTotal(states: States, x: Bound): Bound {
  if (!isWhole(x) || x.type.kind === "bool") return total(states, x);
  const [wrapped, carry] = integerSum(states, x).map((part) => castTo(FLOAT64, part));
  return of("add", wrapped, of("mul", carry, 2 ** 64));
}

/** A product of integers that wraps on the way is still right if it fits in the end, and one of floats tells whether it does. */
function product(states: States, x: Bound): Bound {
  const result = states.of("product", [widened(x)]);
  if (!isWhole(x)) return result;
  return checked(result, hasWrapped(result, states.of("product", [floats(x)])), tooLarge("product", x, result));
}

/** A date has no time of day, so a mean or quantile of dates is a timestamp. */
const finerThanDays = (x: Bound): Bound => (x.type.kind === "date" ? bindCall("astype", [x], "timestamp") : x);

const sum: Aggregate = (states, [x]) => {
  if (x.type.kind === "decimal") return states.of("decimalSum", [x]);
  if (x.type.kind === "duration") return castTo(x.type, total(states, x));
  return total(states, numbers(x));
};

const mean: Aggregate = (states, [x]) => {
  if (isTime(x)) return meanOfTimes(states, finerThanDays(x));
  const isSummedExactly = x.type.kind === "decimal" && x.type.scale <= MOST_SUMMED_PLACES;
  const summed = isSummedExactly ? numbers(sum(states, [x], undefined)) : floatTotal(states, numbers(x));
  return of("div", summed, count(states, x));
};

/** A sum of nanoseconds overflows an int64 and loses digits in a float64, so this one is divided a digit at a time. */
function meanOfTimes(states: States, x: Bound): Bound {
  const ticks = castTo(INT64, x);
  const upper = of("floordiv", ticks, LIMB);
  const digits = [of("floordiv", upper, LIMB), of("mod", upper, LIMB), of("mod", ticks, LIMB)];
  const divisor = of("maximum", count(states, x), 1);
  let [quotient, remainder] = [bindLiteral(0), bindLiteral(0)];
  for (const digit of digits) {
    const dividend = of("add", of("mul", remainder, LIMB), total(states, digit));
    quotient = of("add", of("mul", quotient, LIMB), of("floordiv", dividend, divisor));
    remainder = of("mod", dividend, divisor);
  }
  const towardsZero = of("add", quotient, of("and", of("lt", quotient, 0), of("gt", remainder, 0)));
  return castTo(x.type, ifPositive(count(states, x), towardsZero));
}

/** Long integers, times and the digits of decimals are selected as they are, since float64 would round them. */
function quantile(states: States, x: Bound, q: number): Bound {
  const { type } = x;
  if (isTime(x)) {
    const times = finerThanDays(x);
    return castTo(times.type, ifPositive(count(states, x), castTo(INT64, states.quantile(times, q))));
  }
  if (type.kind === "decimal" && !isLongDecimal(type) && type.scale >= 0)
    return of("div", quantile(states, shortDigits(x), q), 10 ** type.scale);
  return { ...states.quantile(type.kind === "int64" || type.kind === "uint64" ? x : floats(x), q), type: FLOAT64 };
}

function perDegreeOfFreedom(squares: Bound, counted: Bound, ddof: unknown): Bound {
  const freedom = of("sub", counted, (ddof as number | undefined) ?? 1);
  return ifPositive(freedom, of("div", squares, freedom));
}

const variance: Aggregate = (states, [x], ddof) =>
  perDegreeOfFreedom(states.of("moments", [wideNumbers(x)], 1), states.of("moments", [wideNumbers(x)], 0), ddof);

const deviation: Aggregate = (states, [x], ddof) => {
  const spread = (values: Bound): Bound => of("sqrt", variance(states, [values], ddof));
  if (!("unit" in x.type)) return spread(x);
  return castTo({ kind: "duration", unit: x.type.unit }, castTo(INT64, spread(castTo(INT64, x))));
};

function pairs(states: States, args: readonly Bound[]): Record<"counted" | "xx" | "yy" | "xy", Bound> {
  const [counted, xx, yy, xy] = [0, 2, 3, 1].map((result) => states.of("pairs", args.map(wideNumbers), result));
  return { counted, xx, yy, xy };
}

function extreme(ofNumbers: "min" | "max", ofOthers: AccumulatorName): Aggregate {
  return (states, [x]) => {
    if (isText(x) || isLongDecimal(x.type)) return states.of(ofOthers, [x]);
    const found = states.of(ofNumbers, [isDecimal(x) ? shortDigits(x) : widened(isTime(x) ? x : numbers(x))]);
    return castTo(x.type, ifPositive(count(states, x), found));
  };
}

export const AGGREGATES: Record<AggregateName, Aggregate> = {
  size,
  count: (states, [x]) => count(states, x),
  sum,
  prod: (states, [x]) => product(states, numbers(x)),
  mean,
  min: extreme("min", "least"),
  max: extreme("max", "greatest"),
  var: variance,
  std: deviation,
  median: (states, [x]) => quantile(states, x, 0.5),
  quantile: (states, [x], q) => quantile(states, x, q as number),
  nunique(states, [x]) {
    if (!canBeOrdered(x.type)) throw new DaskError(`nunique is not defined for ${typeName(x.type)}.`);
    return count(...states.distinct(x));
  },
  cov(states, args, ddof) {
    const { counted, xy } = pairs(states, args);
    return perDegreeOfFreedom(xy, counted, ddof);
  },
  corr(states, args) {
    const { xx, yy, xy } = pairs(states, args);
    return of("maximum", of("minimum", of("div", xy, of("mul", of("sqrt", xx), of("sqrt", yy))), 1), -1);
  },
  first: (states, [x]) => states.of("first", [x]),
  last: (states, [x]) => states.of("last", [x]),
  any: (states, [x]) => of("gt", total(states, castTo(BOOL, numbers(x))), 0),
  all: (states, [x]) => of("eq", total(states, castTo(BOOL, numbers(x))), count(states, x)),
};
