// The operators on dates, timestamps and durations.
import type { ElementwiseOp } from "../../../simd/elementwise.ts";
import { isFloat } from "../../../simd/numeric-types.ts";
import { floorDivide, nanosPerTick, parseDuration } from "../../../values/time.ts";
import { type DataType, INT64 } from "../../../values/types.ts";
import { type Bound, castTo } from "../bound.ts";
import { isNumeric, onTiles } from "../build.ts";
import { grainOf, inCommonTime, isInstant, isTime, nanosOf, refined, SECONDS, ticksIn, unitFor } from "./ticks.ts";

const isDuration = (arg: Bound): boolean =>
  arg.type.kind === "duration" ||
  (arg.kind === "literal" && typeof arg.value === "string" && parseDuration(arg.value) !== undefined);

export function compareTimes(op: ElementwiseOp, a: Bound, b: Bound): Bound | undefined {
  const [column, other] = a.kind === "literal" ? [b, a] : [a, b];
  if (column.kind === "literal" || other.kind !== "literal" || !isTime(column)) {
    const common = inCommonTime(a, b);
    return common && onTiles(op, ...common.ticks);
  }
  const [nanos, tick] = [nanosOf(other.value, column.type), nanosPerTick(column.type)];
  const [ticks, below] = [castTo(INT64, column), floorDivide(nanos, tick)];
  // Counting in half ticks keeps a time between two ticks from equalling either.
  const sides = below * tick === nanos ? [ticks, below] : [onTiles("mul", ticks, 2), 2n * below + 1n];
  return onTiles(op, ...(column === a ? sides : sides.reverse()));
}

export function timeOperator(op: ElementwiseOp, a: Bound, b: Bound | undefined): Bound | undefined {
  if (!b)
    return (op === "neg" || op === "abs") && isDuration(a) ? castTo(a.type, onTiles(op, castTo(INT64, a))) : undefined;
  if (op === "add" && isInstant(b) && isDuration(a)) return moved(op, b, a);
  if ((op === "add" || op === "sub") && isInstant(a) && isDuration(b)) return moved(op, a, b);
  if (op === "mul" && isNumeric(a)) return scaled(op, b, a);
  if (isNumeric(b)) return op === "mul" || op === "div" || op === "floordiv" ? scaled(op, a, b) : undefined;

  const allowed = isInstant(a) || isInstant(b) ? ["sub"] : ["add", "sub", "mod", "div", "floordiv"];
  const areTimes = [a, b].every((arg) => isTime(arg) || arg.type.kind === "string");
  const common = areTimes && allowed.includes(op) ? inCommonTime(a, b) : undefined;
  if (!common) return undefined;
  const type: DataType = { kind: "duration", unit: unitFor(nanosPerTick(common.type)) };
  if (op === "div" || op === "floordiv") return onTiles(op, ...common.ticks);
  return castTo(type, onTiles("mul", onTiles(op, ...common.ticks), nanosPerTick(common.type) / nanosPerTick(type)));
}

function moved(op: "add" | "sub", instant: Bound, duration: Bound): Bound {
  const type = refined(instant.type, grainOf(duration, SECONDS));
  const length =
    duration.kind === "literal" ? nanosOf(duration.value, SECONDS) / nanosPerTick(type) : ticksIn(duration, type);
  return castTo(type, onTiles(op, ticksIn(instant, type), length));
}

/** What may have a fraction is counted in microseconds at least, and cut to whole ticks. */
function scaled(op: "mul" | "div" | "floordiv", duration: Bound, factor: Bound): Bound | undefined {
  if (duration.type.kind !== "duration") return undefined;
  const type = op === "mul" && !isFloat(factor.type.kind) ? duration.type : refined(duration.type, 1000n);
  return castTo(type, onTiles(op, ticksIn(duration, type), factor));
}
