// Counts of a block's values by bin, in float64. Without weights, a value counts for 1.
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { forEachTile, TILE, typeCode } from "../runtime/tiles.ts";
import type { ReduceKernels } from "./kernels.ts";

export interface Counted {
  readonly type: NumericType;
  readonly values: TypedArray;
  readonly weights?: Float64Array;
}

/** Fills `counts`, which has one bin fewer than there are edges. */
export function countInBins({ type, values, weights }: Counted, edges: Float64Array, counts: TypedArray): TypedArray {
  const bins = counts.length;
  using arena = new Arena<ReduceKernels>();
  const [source, weighted] = [new Operand(arena, values), weights && new Operand(arena, weights)];
  const table = arena.alloc(8 * (bins + edges.length));
  arena.bytes.fill(0, table, table + 8 * bins);
  arena.copyIn(edges, table + 8 * bins);
  const code = typeCode(type);
  forEachTile(values.length, (first, count) =>
    arena.exports.countBins(code, count, table, source.read(first, count), weighted?.read(first, count) ?? 0, bins),
  );
  return arena.copyOut(table, counts);
}

/**
 * Each integer is its own bin.
 * @param binsFor Gives the number of bins that a value needs which has none yet, or throws.
 */
export function countIntegers(
  { type, values, weights }: Counted,
  { fewest, most }: Record<"fewest" | "most", number>,
  binsFor: (value: number | bigint) => number,
  allocateCounts: (bins: number) => TypedArray,
): TypedArray {
  using arena = new Arena<ReduceKernels>();
  const [source, weighted] = [new Operand(arena, values), weights && new Operand(arena, weights)];
  let [counts, bins, capacity] = [0, 0, 0];

  function growTo(length: number): void {
    bins = length;
    if (bins <= capacity) return;
    const kept = capacity;
    capacity = Math.min(Math.max(2 * capacity, bins, TILE), most);
    counts = arena.grow(counts, 8 * kept, 8 * capacity);
    arena.bytes.fill(0, counts + 8 * kept, counts + 8 * capacity);
  }

  const code = typeCode(type);
  growTo(fewest);
  forEachTile(values.length, (first, count) => {
    for (let done = 0; ; growTo(binsFor(values[first + done]))) {
      const valuesAt = source.read(first + done, count - done);
      const weightsAt = weighted?.read(first + done, count - done) ?? 0;
      done += arena.exports.countIntegers(code, count - done, counts, valuesAt, weightsAt, bins);
      if (done === count) return;
    }
  });
  return arena.copyOut(counts, allocateCounts(bins));
}
