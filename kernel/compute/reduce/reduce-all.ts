import { DaskError } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import { allocate, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { widestOfKind } from "../../values/promotion.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { allocateTile, TILE, typeCode } from "../runtime/tiles.ts";
import type { ReduceKernels } from "./kernels.ts";
import { Reducer } from "./reducer.ts";

/** Folds a flat array. A sum is taken in int64, uint64 or float64, and a 64-bit integer is a bigint. NaN propagates. */
export function reduceAll(kind: "sum" | "min" | "max", values: TypedArray, type: NumericType): number | bigint {
  const resultType = kind === "sum" ? widestOfKind(type) : type;
  const result = allocate(resultType, 1);
  if (values.length === 0) {
    if (kind === "sum") return result[0];
    throw new DaskError(`There is no ${kind} of no values.`);
  }
  using arena = new Arena<ReduceKernels>();
  const reducer = new Reducer(arena, kind, resultType);
  const widened = resultType === type ? 0 : allocateTile(arena);
  const source = new Operand(arena, values);
  for (let start = 0; start < values.length; start += TILE) {
    checkStop();
    const count = Math.min(TILE, values.length - start);
    const tile = source.read(start, count);
    if (widened) arena.exports.cast(typeCode(type), count, widened, tile, typeCode(resultType));
    reducer.addTile(widened || tile, 1, count, 1);
  }
  reducer.drain([new Operand(arena, result)], 0, 1);
  return result[0];
}
