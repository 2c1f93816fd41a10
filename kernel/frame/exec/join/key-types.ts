// Keys of different types match when their values are exactly equal.
import { DaskError, quote } from "../../../base/errors.ts";
import { conform } from "../../../compute/convert/conform.ts";
import { castToDecimal, commonDecimal, scaleOf } from "../../../compute/convert/decimal-column.ts";
import { widerType } from "../../../compute/convert/wider-type.ts";
import { castColumnExactly } from "../../../compute/elementwise/cast.ts";
import { apply, cast, input, type IrNode } from "../../../compute/elementwise/ir.ts";
import { misfits } from "../../../compute/elementwise/misfits.ts";
import { Program } from "../../../compute/elementwise/program.ts";
import { countBits, invertBits, packBits } from "../../../compute/select/bits.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import { taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import type { Column } from "../../../values/column.ts";
import {
  allocate as allocateFresh,
  isFloat,
  isNumericType,
  itemSize,
  type NumericType,
} from "../../../values/numeric-types.ts";
import { isInteger, promote, rangeOf } from "../../../values/promotion.ts";
import { nanosPerTick } from "../../../values/time.ts";
import {
  type DataType,
  type Field,
  hasOwnOrder,
  isSameType,
  isTimeType,
  storageType,
  typeName,
} from "../../../values/types.ts";
import { mapBatches } from "../partition.ts";
import type { Keyed } from "../shuffle/numbered.ts";

/** The type of a column that has the values of both, if they can be compared. */
export function sharedType(left: DataType, right: DataType): DataType | undefined {
  if (left.kind === "unknown" || right.kind === "unknown") return { kind: "unknown" };
  if ([left, right].some((type) => type.kind === "null" || hasOwnOrder(type))) return widerType(left, right);
  if (isNumericType(left.kind) && isNumericType(right.kind)) return { kind: promote(left.kind, right.kind) };
  if (isTimeType(left) && isTimeType(right)) {
    const family = (type: DataType): string => `${type.kind === "duration"} ${"zone" in type && type.zone !== null}`;
    if (family(left) !== family(right)) return undefined;
    return nanosPerTick(right) < nanosPerTick(left) ? right : left;
  }
  if (left.kind === "decimal" || right.kind === "decimal") return commonDecimal(left, right);
  return left.kind === right.kind ? left : undefined;
}

/** The type in which two keys are compared. It holds exactly every value that both sides can have. */
export function matchingType(left: Field, right: Field): DataType {
  const shared = sharedType(left.type, right.type);
  if (!shared) {
    const advice = left.guessed || right.guessed ? "Give the reader's dtypes option, or convert" : "Convert";
    const [a, b] = [left, right].map(({ name, type }) => `${quote(name)}, which is ${typeName(type)}`);
    throw new DaskError(`The key ${a}, cannot be matched with ${b}. ${advice} one of them with astype.`);
  }
  if (!isFloat(shared.kind) || [left, right].some(({ type }) => type.kind === "null")) return shared;
  const isWideInteger = (kind: NumericType): boolean => isInteger(kind) && itemSize(kind) === 8;
  const [a, b] = [left.type.kind, right.type.kind] as NumericType[];
  if (isInteger(a) && isInteger(b)) return { kind: "int64" };
  return { kind: [a, b].find(isWideInteger) ?? shared.kind } as DataType;
}

function isStoredAlike(from: DataType, to: DataType): boolean {
  if (from.kind === "ordered") return isSameType(from, to);
  if (scaleOf(from) !== scaleOf(to)) return false;
  return storageType(from) === storageType(to) && (!isTimeType(from) || nanosPerTick(from) === nanosPerTick(to));
}

/** Converts to a `matchingType`. A value that it cannot hold has no equal on the other side, and becomes missing. */
function toMatch(column: Column, type: DataType, onMisfit?: () => void): Column {
  if (column.type.kind === "null" || column.type.kind === "ordered") return conform(column, column.type, type);
  if (type.kind === "decimal") return castToDecimal(column, type, undefined, () => onMisfit?.());
  const [from, to] = [storageType(column.type), storageType(type)] as NumericType[];
  if (!isTimeType(type) && promote(from, to) === to) return castColumnExactly(column, type);
  const scale = isTimeType(type) ? nanosPerTick(column.type) / nanosPerTick(type) : 1n;
  const { length } = column;
  using program = new Program(asWideInteger(input(0, from), to, scale));
  const [values, isMisfit] = program.run([column.values], length, allocateFresh);
  const validity = bothValid(
    column.validity,
    invertBits(packBits(isMisfit as Uint8Array), length),
    length,
  ) as Uint8Array;
  if (countBits(validity, length) < (column.validity ? countBits(column.validity, length) : length)) onMisfit?.();
  return { type, length, validity, values };
}

/** The value times `scale`, which is 1 for a float, and whether the type cannot hold that. */
function asWideInteger(value: IrNode, type: NumericType, scale: bigint): IrNode[] {
  const whole = cast(value, type);
  const [least, greatest] = rangeOf(type);
  const tests = [
    misfits(value, type),
    isFloat(value.type) ? apply("ne", [apply("trunc", [value]), value]) : undefined,
    apply("lt", [whole, least / scale]),
    apply("gt", [whole, greatest / scale]),
  ].filter((test) => test !== undefined);
  return [apply("mul", [whole, scale]), tests.reduce((a, b) => apply("or", [a, b]))];
}

/** Converts to a `sharedType`. */
export function toShared(column: Column, type: DataType): Column {
  if (isSameType(column.type, type)) return column;
  if (isStoredAlike(column.type, type)) return { ...column, type };
  return toMatch(column, type, () => {
    throw new DaskError(`A key does not fit in ${typeName(type)}. Convert both keys to a coarser type with astype.`);
  });
}

type Conversion = readonly [position: number, type: DataType, mustFit: boolean];

export const CONVERT_KEYS = defineOperation<readonly Conversion[]>("frame.convert-keys", ({ params, inputs }) =>
  mapBatches(inputs[0], [], ({ length, columns }) => ({
    length,
    columns: [
      ...columns,
      ...params.map(([position, type, mustFit]) => (mustFit ? toShared : toMatch)(columns[position], type)),
    ],
  })),
);

/**
 * Adds a column for each key that is not of its matching type, and makes that the key.
 * @param nearKey One that matches by distance. A value that the type cannot hold still has a neighbour, so it is an error.
 */
export function withKeysAs(side: Keyed, keyTypes: readonly DataType[], nearKey?: number): Keyed {
  const params: Conversion[] = [];
  const keys = side.keys.map((position, at) => {
    if (isStoredAlike(side.types[position], keyTypes[at])) return position;
    return side.types.length + params.push([position, keyTypes[at], at === nearKey]) - 1;
  });
  if (params.length === 0) return side;
  const { size } = side.layer;
  const layer = taskLayer({ name: "convert-keys", size, inputs: [side.layer], operation: CONVERT_KEYS, params });
  return { layer, types: [...side.types, ...params.map(([, type]) => type)], keys };
}
