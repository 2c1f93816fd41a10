// The type rules of column functions, and how each is computed.
import { DaskError, quote, unknownName } from "../../base/errors.ts";
import { type ElementwiseOp, rowOf } from "../../simd/elementwise.ts";
import { isNumericType, NUMERIC_TYPES } from "../../simd/numeric-types.ts";
import { isScalar, typeOfScalar } from "../../simd/promotion.ts";
import { input } from "../../simd/term.ts";
import { columnFromList } from "../../values/from-values.ts";
import { inferType, settled, UNKNOWN } from "../../values/infer.ts";
import { canBeKey } from "../../values/key-coder.ts";
import { floorDivide, nanosPerTick, NS_PER_MS, parseInstant } from "../../values/time.ts";
import { type DataType, storageType, typeName } from "../../values/types.ts";
import { type Bound, castTo, type TileOp } from "./bound.ts";
import type { FunctionName, Literal } from "./formula.ts";
import { applyMasked, type Masked, maskedLiteral, termOf } from "./masks.ts";

const BOOL: DataType = { kind: "bool" };
const INT64: DataType = { kind: "int64" };

const CAST_TARGETS = [...NUMERIC_TYPES, "string", "date", "timestamp"] as const;

export type CastTarget = (typeof CAST_TARGETS)[number];

/** Stands in for whatever rests on a user function's result. The plan is built again once that type is known. */
export const PENDING: Bound = { kind: "literal", type: UNKNOWN, value: null };

export const isNumeric = ({ type }: Bound): boolean => isNumericType(type.kind);
export const isText = ({ type }: Bound): boolean => type.kind === "string" || type.kind === "binary";
const isInstant = ({ type }: Bound): boolean => type.kind === "date" || type.kind === "timestamp";
const isNull = (arg: Bound): boolean => arg.kind === "literal" && arg.value === null;

export function bindLiteral(value: Literal): Bound {
  const type = isScalar(value) ? { kind: typeOfScalar(value) } : settled(inferType([value], "int64"));
  return { kind: "literal", type, value };
}

export function bindCall(name: FunctionName, args: readonly Bound[], option?: unknown): Bound {
  if (args.some((arg) => arg.type.kind === "unknown")) return PENDING;
  const [a, b] = args;
  switch (name) {
    case "isna":
      return onTiles(name, args);
    case "fillna":
      return args.every(isNumeric) ? onTiles(name, args) : choose(onTiles("isna", [a]), b, a);
    case "where":
      if (a.type.kind !== "bool") throw new DaskError(`A condition must be bool, not ${typeName(a.type)}.`);
      return args.every(isNumeric) ? onTiles(name, args) : choose(a, b, args[2]);
    case "isin":
      return isIn(a, option as Literal[]);
    case "astype":
      return convert(a, option as CastTarget);
    default:
      if (args.every(isNumeric)) return onTiles(name, args);
      if (rowOf(name).answers) return compare(name, a, b);
      throw new DaskError(`${name} takes numbers, not ${args.map((arg) => typeName(arg.type)).join(" and ")}.`);
  }
}

/** The result's type is found by building the very terms that will run. */
function onTiles(op: TileOp, args: readonly Bound[]): Bound {
  const standIn = (arg: Bound): Masked =>
    arg.kind === "literal" ? maskedLiteral(arg.value) : { value: input(0, storageType(arg.type) ?? "bool") };
  return { kind: "tile", op, args, type: { kind: termOf(applyMasked(op, args.map(standIn)).value).type } };
}

function compare(op: ElementwiseOp, a: Bound, b: Bound): Bound {
  if (isNull(a) || isNull(b)) return onTiles(op, [bindLiteral(null), bindLiteral(null)]);
  if (isInstant(a) || isInstant(b)) return onTiles(op, inCommonTicks(a, b));
  if (isText(a) && isText(b)) {
    return onTiles(op, [{ kind: "kernel", name: "compareText", type: { kind: "int8" }, args: [a, b] }, bindLiteral(0)]);
  }
  if (a.type.kind === "decimal" || b.type.kind === "decimal") {
    throw new DaskError('A decimal cannot be compared as it is. Use astype("float64") first.');
  }
  throw new DaskError(`${typeName(a.type)} cannot be compared with ${typeName(b.type)}.`);
}

/** Two instants as integers that compare as they do. */
function inCommonTicks(a: Bound, b: Bound): Bound[] {
  if (a.kind === "literal" && b.kind !== "literal") return inCommonTicks(b, a).reverse();
  const scaled = (arg: Bound, factor: bigint): Bound =>
    factor === 1n ? castTo(INT64, arg) : onTiles("mul", [castTo(INT64, arg), bindLiteral(factor)]);
  if (b.kind === "literal") {
    const nanos = nanosOf(b.value, a.type);
    if (a.kind === "literal") return [bindLiteral(Number(nanosOf(a.value, b.type) - nanos)), bindLiteral(0)];
    if (!isInstant(a)) throw new DaskError(`${typeName(a.type)} cannot be compared with a Date.`);
    const tick = nanosPerTick(a.type);
    const ticks = floorDivide(nanos, tick);
    // Counting in half ticks keeps an instant between two ticks from equalling either.
    return ticks * tick === nanos ? [scaled(a, 1n), bindLiteral(ticks)] : [scaled(a, 2n), bindLiteral(2n * ticks + 1n)];
  }
  if (!isInstant(a) || !isInstant(b))
    throw new DaskError(`${typeName(a.type)} cannot be compared with ${typeName(b.type)}.`);
  const [tickA, tickB] = [nanosPerTick(a.type), nanosPerTick(b.type)];
  const tick = tickA < tickB ? tickA : tickB;
  return [scaled(a, tickA / tick), scaled(b, tickB / tick)];
}

function nanosOf(value: Literal, type: DataType): bigint {
  if (value instanceof Date) return BigInt(value.getTime()) * NS_PER_MS;
  const instant = typeof value === "string" ? parseInstant(value) : undefined;
  if (!instant)
    throw new DaskError(`A date compares with a Date or ISO text such as "2019-06-20", not ${String(value)}.`);
  if (!instant.hasZone && type.kind === "timestamp" && !/^(|UTC|Etc\/UTC|\+00:00)$/.test(type.zone ?? "")) {
    throw new DaskError(
      `The column is in ${type.zone}, so ${quote(String(value))} needs a time with its offset, or Z.`,
    );
  }
  return instant.nanos;
}

/** Picks between two columns of any one type. A literal takes the other side's. */
function choose(condition: Bound, a: Bound, b: Bound): Bound {
  const { type } = a.kind !== "literal" ? a : b.kind !== "literal" || isNull(a) ? b : a;
  const sides = [a, b].map((side): Bound => {
    if (side.kind === "literal") return { ...side, type: columnFromList([side.value], type).type };
    if (typeName(side.type) === typeName(type)) return side;
    throw new DaskError(`One column cannot hold both ${typeName(a.type)} and ${typeName(b.type)} values.`);
  });
  return { kind: "kernel", name: "choose", type, args: [condition, ...sides] };
}

function isIn(arg: Bound, values: readonly Literal[]): Bound {
  if (!canBeKey(arg.type)) throw new DaskError(`isin is not defined for ${typeName(arg.type)}.`);
  // A value of a comparable type that the column cannot hold, such as 1.5 among integers, simply matches no row.
  const members = values.filter((value) => {
    bindCall("eq", [arg, bindLiteral(value)]);
    try {
      return columnFromList([value], arg.type).length > 0;
    } catch {
      return false;
    }
  });
  return { kind: "kernel", name: "isin", type: BOOL, args: [arg], option: columnFromList(members, arg.type) };
}

export function castTargetType(target: CastTarget): DataType {
  if (!CAST_TARGETS.includes(target)) throw unknownName("type", target, CAST_TARGETS);
  return target === "timestamp" ? { kind: target, unit: "us", zone: null } : { kind: target };
}

function convert(arg: Bound, target: CastTarget): Bound {
  const type = castTargetType(target);
  if (arg.type.kind === target && arg.kind !== "literal") return arg;
  if (isNumeric(arg) && isNumericType(target)) return castTo(type, arg);
  const isParsed = arg.type.kind === "string" || (arg.type.kind === "decimal" && isNumericType(target));
  if (target === "string" || isParsed || (arg.type.kind === "date" && target === "timestamp")) {
    return { kind: "kernel", name: "convert", type, args: [arg] };
  }
  throw new DaskError(`${typeName(arg.type)} cannot be converted to ${target}.`);
}
