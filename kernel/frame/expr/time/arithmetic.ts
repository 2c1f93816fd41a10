// The operators on dates, timestamps and durations.
import type { ElementwiseOp } from "../../../compute/elementwise/functions.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { floorDivide, nanosPerTick, parseDuration } from "../../../values/time.ts";
import { type DataType, INT64, typeName } from "../../../values/types.ts";
import { type Bound, castTo } from "../bound.ts";
import { isNumeric, onTiles } from "../build.ts";
import { checked } from "../checks.ts";
import { type ArithmeticOp, integerOperator, isWhole } from "../integers.ts";
import {
  grainOf,
  inCommonTime,
  isInstant,
  isTime,
  nanosOf,
  onTicks,
  reachOf,
  refined,
  SECONDS,
  ticksIn,
  unitFor,
} from "./ticks.ts";

const isDuration = (arg: Bound): boolean =>
  arg.type.kind === "duration" ||
  (arg.kind === "literal" && typeof arg.value === "string" && parseDuration(arg.value) !== undefined);

export function compareTimes(op: ElementwiseOp, a: Bound, b: Bound): Bound | undefined {
  const [column, other] = a.kind === "literal" ? [b, a] : [a, b];
  if (column.kind === "literal" || other.kind !== "literal" || !isTime(column)) {
    const common = inCommonTime(a, b);
    if (!common || column.kind === "literal" || other.kind === "literal") return common && onTiles(op, ...common.ticks);
    return compareColumns(op, a, b, nanosPerTick(common.type));
  }
  const [nanos, tick] = [nanosOf(other.value, column.type), nanosPerTick(column.type)];
  const [ticks, below] = [castTo(INT64, column), floorDivide(nanos, tick)];
  // A time between two ticks equals neither, and lies between the answers false and true of "is it later?".
  const sides =
    below * tick === nanos
      ? [ticks, below]
      : [onTiles("mask", onTiles("gt", ticks, below), onTiles("eq", ticks, ticks)), 0.5];
  return onTiles(op, ...(column === a ? sides : sides.reverse()));
}

/** A time that the finer unit cannot count is beyond every time that it can, so its sign decides. */
function compareColumns(op: ElementwiseOp, a: Bound, b: Bound, tick: bigint): Bound {
  const ticks = [a, b].map((arg) => castTo(INT64, arg));
  const at = nanosPerTick(a.type) > tick ? 0 : 1;
  const [coarse, fine, factor] = [ticks[at], ticks[1 - at], nanosPerTick([a, b][at].type) / tick];
  if (factor === 1n) return onTiles(op, ...ticks);
  const inOrder = (...sides: Bound[]): Bound => onTiles(op, ...(at === 0 ? sides : sides.reverse()));
  const [near, far] = [inOrder(onTiles("mul", coarse, factor), fine), inOrder(coarse, onTiles("and", fine, 0))];
  return onTiles("where", onTiles("mulOverflows", coarse, factor), far, near);
}

export function timeOperator(op: ElementwiseOp, a: Bound, b: Bound | undefined): Bound | undefined {
  if (!b)
    return (op === "neg" || op === "abs") && isDuration(a) ? onTicks(op, [castTo(INT64, a)], a.type, a) : undefined;
  if (op === "add" && isInstant(b) && isDuration(a)) return moved(op, b, a);
  if ((op === "add" || op === "sub") && isInstant(a) && isDuration(b)) return moved(op, a, b);
  if (op === "mul" && isNumeric(a)) return scaled(op, b, a);
  if (isNumeric(b)) return op === "mul" || op === "div" || op === "floordiv" ? scaled(op, a, b) : undefined;

  const allowed = isInstant(a) || isInstant(b) ? ["sub"] : ["add", "sub", "mod", "div", "floordiv"];
  const areTimes = [a, b].every((arg) => isTime(arg) || arg.type.kind === "string");
  const common = areTimes && allowed.includes(op) ? inCommonTime(a, b) : undefined;
  if (!common) return undefined;
  const type: DataType = { kind: "duration", unit: unitFor(nanosPerTick(common.type)) };
  if (op === "div") return onTiles(op, ...common.ticks);
  if (op === "floordiv") return integerOperator(op, common.ticks);
  const factor = nanosPerTick(common.type) / nanosPerTick(type);
  // Only dates are counted in other ticks than their difference, and any of them fits in seconds.
  const ticks = common.ticks.map((each) => (factor === 1n ? each : onTiles("mul", each, factor)));
  return onTicks(op as ArithmeticOp, ticks, type, a.kind === "literal" ? b : a);
}

function moved(op: "add" | "sub", instant: Bound, duration: Bound): Bound {
  const type = refined(instant.type, grainOf(duration, SECONDS));
  const length = ticksIn(duration, type, SECONDS);
  return onTicks(op, [ticksIn(instant, type), length], type, instant);
}

/** What may have a fraction is counted in microseconds at least, and cut to whole ticks. */
function scaled(op: "mul" | "div" | "floordiv", duration: Bound, factor: Bound): Bound | undefined {
  if (duration.type.kind !== "duration") return undefined;
  const type = op === "mul" && !isFloat(factor.type.kind) ? duration.type : refined(duration.type, 1000n);
  const ticks = ticksIn(duration, type);
  if (!isWhole(factor)) {
    const result = onTiles(op, ticks, factor);
    const cast = castTo(type, result);
    return checked(
      cast,
      onTiles("misfits", result, cast),
      `{} ticks do not fit in ${typeName(type)}. ${reachOf(type)}`,
      result,
    );
  }
  if (op !== "div") return onTicks(op, [ticks, factor], type, duration);
  const floor = castTo(INT64, onTicks("floordiv", [ticks, factor], type, duration));
  const isCut = onTiles("and", onTiles("lt", floor, 0), onTiles("ne", onTiles("mul", floor, factor), ticks));
  return castTo(type, onTiles("add", floor, isCut));
}
