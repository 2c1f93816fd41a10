// Exact quantiles, interpolated linearly between the two nearest values.
import { DaskError } from "../../base/errors.ts";
import type { TypedArray, WideType } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { forEachTile, TILE } from "../runtime/tiles.ts";
import { ORDER_KINDS, type SortKernels } from "./kernels.ts";

export interface QuantileSpec {
  readonly type: WideType;
  readonly fractions: readonly number[];
  readonly skipsNaN: boolean;
  /** Whether integers give the nearest integer, as times do. Otherwise the results are float64. */
  readonly isRounded?: boolean;
}

/** Takes the addresses that `selectQuantiles` in assembly/quantile.ts does, and reorders the values. */
type Select = (values: number, starts: number, groups: number, out: number) => void;

/**
 * @param longest No group has more values.
 * @param strides The results from one to that of the next group, and to that of the next fraction.
 */
export function quantileSelector(
  arena: Arena<SortKernels>,
  { type, fractions, skipsNaN, isRounded = false }: QuantileSpec,
  longest: number,
  strides: readonly [group: number, fraction: number],
): Select {
  const flags = [ORDER_KINDS.indexOf(type), Number(isRounded), Number(skipsNaN)];
  const wanted = [arena.copyIn(Float64Array.from(fractions)), fractions.length];
  const request = arena.copyIn(Uint32Array.of(...flags, ...wanted, ...strides.map((stride) => 8 * stride)));
  const spare = arena.alloc(8 * longest);
  return (values, starts, groups, out) => {
    if (arena.exports.selectQuantiles(request, values, starts, groups, spare, out)) return;
    throw new DaskError('A quantile has more digits than float64 holds. Use astype("float64") first to round it.');
  };
}

/** Fills `results` with the quantiles of each stretch of `length` values in turn. */
export function quantilesOfLanes(values: TypedArray, length: number, spec: QuantileSpec, results: TypedArray): void {
  using arena = new Arena<SortKernels>();
  const each = spec.fractions.length;
  const select = quantileSelector(arena, spec, length, [each, 1]);
  const starts = arena.copyIn(Int32Array.from({ length: Math.ceil(TILE / length) + 1 }, (_, lane) => lane * length));
  const source = new Operand(arena, values);
  arena.output(results, (out) => {
    const selectInTile = (first: number, count: number): void =>
      select(source.copy(first, count), starts, count / length, out + 8 * each * (first / length));
    forEachTile(values.length, selectInTile, length);
  });
}

/** The ranks of the two values that a quantile lies between. */
export function neighbourRanks(fraction: number, count: number): [low: number, high: number] {
  return [Math.floor(fraction * (count - 1)), Math.ceil(fraction * (count - 1))];
}

/** Fills `results` with the quantiles of `count` values, given those of the `neighbourRanks` of each fraction. */
export function quantilesBetween(neighbours: TypedArray, count: number, spec: QuantileSpec, results: TypedArray): void {
  spec.fractions.forEach((fraction, at) => {
    const ofPair = { ...spec, fractions: [(fraction * (count - 1)) % 1] };
    quantilesOfLanes(neighbours.subarray(2 * at, 2 * at + 2), 2, ofPair, results.subarray(at, at + 1));
  });
}
