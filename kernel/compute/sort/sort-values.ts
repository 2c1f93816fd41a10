// Sorts the values of blocks, NaN last.
import type { Allocate } from "../../values/allocate.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { forEachTile, typeCode } from "../runtime/tiles.ts";
import type { SortKernels } from "./kernels.ts";

/** Sorts each stretch of `length` values. `target` may be `source`. */
export function sortLanes(source: TypedArray, type: NumericType, length: number, target: TypedArray): void {
  if (source.length === 0) return;
  using arena = new Arena<SortKernels>();
  const [values, spare] = [new Operand(arena, source), arena.alloc(length * itemSize(type))];
  arena.output(target, (out) => {
    const sortTile = (first: number, count: number): void => {
      const lanes = out + first * itemSize(type);
      if (out !== values.address) values.load(lanes, first, count);
      arena.exports.sortLanes(typeCode(type), count, lanes, spare, length);
    };
    forEachTile(source.length, sortTile, length);
  });
}

/** The distinct values in order. All NaNs count as one. */
export function sortedDistinct(values: TypedArray, type: NumericType, allocate: Allocate): TypedArray {
  const { length } = values;
  using arena = new Arena<SortKernels>();
  const address = arena.copyIn(values);
  arena.exports.sortLanes(typeCode(type), length, address, arena.alloc(values.byteLength), length);
  return arena.copyOut(address, allocate(type, length && arena.exports.dropRepeats(typeCode(type), length, address)));
}
