// Numbers of different types beside each other. None is changed by being converted or compared.
import { DaskError } from "../../base/errors.ts";
import { INEXACT_ADVICE } from "../../compute/elementwise/cast.ts";
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import { input } from "../../compute/elementwise/ir.ts";
import { misfits } from "../../compute/elementwise/misfits.ts";
import { isFloat, type NumericType } from "../../values/numeric-types.ts";
import { isScalar, promote } from "../../values/promotion.ts";
import { type DataType, FLOAT64, INT64 } from "../../values/types.ts";
import { type Bound, castTo } from "./bound.ts";
import { bindLiteral, isNull, onTiles } from "./build.ts";
import { checked } from "./checks.ts";
import { boundsOf, fitsIn, isWhole } from "./integers.ts";

const kindOf = ({ type }: Bound): NumericType => type.kind as NumericType;

/** Whether the type is known to hold every value. A literal with a fraction stands for the nearest float of any type. */
export function holds(kind: NumericType, arg: Bound): boolean {
  if (arg.kind === "literal" && isScalar(arg.value) && isFloat(kind)) {
    const { value } = arg;
    const stored = kind === "float32" ? Math.fround(Number(value)) : Number(value);
    if (isWhole(arg)) return Number.isFinite(stored) && BigInt(stored) === BigInt(value);
    return stored === value || (Number.isFinite(stored) && stored !== 0);
  }
  if (isWhole(arg) && !isFloat(kind)) return fitsIn(kind, arg);
  if (isWhole(arg) && kind === "float64")
    return boundsOf(arg).every((bound) => bound >= -(2n ** 53n) && bound <= 2n ** 53n);
  return isNull(arg) || !misfits(input(0, kindOf(arg)), kind);
}

/** A conversion that the user asked for. It may cut a fraction or round to a float, but what is out of range is an error. */
export function castInRange(type: DataType, arg: Bound): Bound {
  const isInRange = type.kind === "bool" || (isFloat(type.kind) && isWhole(arg));
  return isInRange
    ? castTo(type, arg)
    : castChecked(type, arg, `{} does not fit in ${type.kind}. Use a wider type, or clip it first.`);
}

/** A conversion that nobody asked for, which must keep every digit. */
export function castExactly(type: DataType, arg: Bound): Bound {
  return castChecked(type, arg, `{} does not fit exactly in ${type.kind}. ${INEXACT_ADVICE}`);
}

function castChecked(type: DataType, arg: Bound, message: string): Bound {
  const cast = castTo(type, arg);
  if (holds(type.kind as NumericType, arg)) return cast;
  if (arg.kind === "literal" && isWhole(arg)) throw new DaskError(message.replace("{}", String(boundsOf(arg)[0])));
  return checked(cast, onTiles("misfits", arg, cast), message, arg);
}

/** The type of a column with the values of both. A literal takes the other side's if it fits, and integers stay integers. */
function commonType(a: Bound, b: Bound): DataType {
  const [other, last] = a.kind === "literal" && !isNull(b) ? [b, a] : [a, b];
  const isAlike = (isFloat(other.type.kind) || isWhole(last)) && other.type.kind !== "bool";
  const adapts =
    last.kind === "literal" && (isNull(last) || (other.kind !== "literal" && isAlike && holds(kindOf(other), last)));
  if (adapts) return other.type;
  const kind = promote(kindOf(a), kindOf(b));
  if (!isFloat(kind) || !isWhole(a) || !isWhole(b)) return { kind };
  return [a, b].some((arg) => arg.kind === "literal" && !fitsIn("int64", arg)) ? { kind: "uint64" } : INT64;
}

export function inCommonNumber(a: Bound, b: Bound): Bound[] {
  const type = commonType(a, b);
  return [a, b].map((arg) => castExactly(type, arg));
}

/** A literal that the float beside it cannot hold gets a type of its own, so that the two meet in float64. */
export function widenLiterals(args: readonly Bound[]): Bound[] {
  const isNarrow = args.some(({ type }) => type.kind === "float32");
  return args.map((arg) => (isNarrow && arg.kind === "literal" && !holds("float32", arg) ? castTo(FLOAT64, arg) : arg));
}

/** An integer that no float64 equals is its nearest float plus an error, which decides when that float is the other side. */
export function compareNumbers(op: ElementwiseOp, args: readonly Bound[]): Bound {
  const long = args.find((arg) => isWhole(arg) && !holds("float64", arg));
  const other = args[long === args[0] ? 1 : 0];
  if (!long || isWhole(other) || (other.kind === "literal" && long.kind !== "literal"))
    return onTiles(op, ...widenLiterals(args));
  const [value] = boundsOf(long);
  const error =
    long.kind === "literal"
      ? bindLiteral(Number(value > Number(value)) - Number(value < Number(value)))
      : onTiles("roundingError", long);
  const sides = [error, onTiles("sub", other, castTo(FLOAT64, long))];
  return onTiles(op, ...(long === args[0] ? sides : sides.reverse()));
}
