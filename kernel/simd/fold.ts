import { DaskError } from "../base/errors.ts";
import { checkStop } from "../base/stop.ts";
import { Accumulator } from "./accumulator.ts";
import { BlockCopier } from "./block-copier.ts";
import { allocate, type NumericType, type TypedArray } from "./numeric-types.ts";
import { widestOfKind } from "./promotion.ts";
import { allocateTile, borrowTileMachine, TILE, typeCode } from "./tiles.ts";

/** Folds a flat array. A sum is taken in int64, uint64 or float64, and a 64-bit integer is a bigint. NaN propagates. */
export function foldAll(kind: "sum" | "min" | "max", values: TypedArray, type: NumericType): number | bigint {
  const resultType = kind === "sum" ? widestOfKind(type) : type;
  const result = allocate(resultType, 1);
  if (values.length === 0) {
    if (kind === "sum") return result[0];
    throw new DaskError(`There is no ${kind} of no values.`);
  }
  using machine = borrowTileMachine();
  const accumulator = new Accumulator(machine, kind, resultType);
  const loaded = allocateTile(machine);
  const widened = resultType === type ? loaded : allocateTile(machine);
  const source = new BlockCopier(machine, values);
  for (let start = 0; start < values.length; start += TILE) {
    checkStop();
    const count = Math.min(TILE, values.length - start);
    source.load(loaded, start, count);
    if (widened !== loaded) machine.exports.cast(typeCode(type), count, widened, loaded, typeCode(resultType));
    accumulator.addTile(widened, 1, count, true);
  }
  accumulator.drain([new BlockCopier(machine, result)], 0, 1);
  return result[0];
}
