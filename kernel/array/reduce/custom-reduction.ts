// A tree of users' functions, each of which reduces a block along some axes.
import { squeeze } from "../indexing/axes.ts";
import { Axis } from "../plan/axis.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { cacheOf, callOnBlocks, type MapOptions, settle, type UserFunction } from "../plan/map-blocks.ts";
import { whenSized } from "../plan/staged.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { planReduction, type ReduceOptions } from "./reductions.ts";

export interface CustomOptions<Step = UserFunction> extends ReduceOptions, MapOptions {
  /** Reduces partial results to a partial result. Without it, `aggregate` gets all those of `chunk` at once. */
  readonly combine?: Step;
}

const FAN_IN = 16;

export function customReduction(
  array: ArrayExpr,
  chunk: UserFunction,
  aggregate: UserFunction,
  options: CustomOptions = {},
): ArrayExpr {
  const { axis, combine } = options;
  const { name, dtype } = settle("reduction", options);
  const { axes, chunks, keepdims } = planReduction(array, { axis, keepdims: options.keepdims });
  if (!array.isSized)
    return whenSized(name, [array], { chunks, dtype, cache: cacheOf(chunk, aggregate, combine) }, ([x]) =>
      customReduction(x, chunk, aggregate, options),
    );

  const step = (source: ArrayExpr, fn: UserFunction, recut: (axis: Axis) => Axis): ArrayExpr => {
    const cut = source.chunks.map((own, at) => (axes.includes(at) ? recut(own) : own));
    const reduced = cut.map((own, at) => (axes.includes(at) ? Axis.even(own.count, 1) : own));
    return callOnBlocks([withChunks(source, cut)], fn, reduced, { name, dtype, extra: { axis: axes, keepdims: true } });
  };
  let partial = step(array, chunk, (own) => own.withoutEmpty());
  while (combine && axes.some((at) => partial.shape[at] > FAN_IN)) {
    partial = step(partial, combine, (own) => Axis.even(own.length, FAN_IN));
  }
  const result = step(partial, aggregate, (own) => Axis.even(own.length));
  return keepdims ? result : squeeze(result, axes);
}
