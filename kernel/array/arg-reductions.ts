// The position of an extreme is the least position at which a value equals it. Both passes are fused reductions.
import { DaskError } from "../base/errors.ts";
import { defineOperation } from "../graph/operation.ts";
import { apply } from "../simd/term.ts";
import { astype, mapValues } from "./blockwise.ts";
import { Chunkwise } from "./chunkwise.ts";
import { generated } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";
import type { Placement } from "./formula.ts";
import { reduceSkippingNaN } from "./nan-reductions.ts";
import { planReduction, reduce, type ReduceOptions } from "./reductions.ts";
import { whenSized } from "./staged.ts";

export interface ArgOptions extends ReduceOptions {
  /** By default, the position is that in the flattened array. */
  readonly axis?: number | null;
}

export type ArgName = "argmin" | "argmax" | "nanargmin" | "nanargmax";

const NOWHERE = 2 ** 53;

export const CHECK_FOUND = defineOperation<string, Placement>("array-check-found", ({ params: name, inputs }) => {
  if (!(inputs[0] as BigInt64Array).includes(BigInt(NOWHERE))) return inputs[0];
  throw new DaskError(`There is no ${name} of values that are all NaN.`);
});

export function argReduce(name: ArgName, array: ArrayExpr, options: ArgOptions = {}): ArrayExpr {
  const { axes, chunks } = planReduction(name, array, options);
  if (Array.isArray(options.axis)) throw new DaskError(`${name} takes one axis or none, not a list.`);
  if (!array.isSized) return whenSized(name, [array], { chunks, dtype: "int64" }, ([x]) => argReduce(name, x, options));
  const skipsNaN = name.startsWith("nan");
  const extreme = (skipsNaN ? reduceSkippingNaN : reduce)(name.endsWith("min") ? "min" : "max", array, {
    axis: axes,
    keepdims: true,
  });
  const shape = array.shape.map((length, axis) => (axes.includes(axis) ? length : 1));
  // Floats hold every position exactly, and their least is quicker to find.
  const places = generated("positions", { kind: "floatRamp", start: 0, step: 1 }, shape, -1, (place) => place);
  const candidates = mapValues(name, [array, extreme, places], ([value, best, place]) => {
    const isEqual = apply("eq", [value, best]);
    return apply("where", [skipsNaN ? isEqual : apply("or", [isEqual, apply("isnan", [value])]), place, NOWHERE]);
  });
  const first = astype(reduce("min", candidates, options), "int64");
  if (!skipsNaN) return first;
  return new Chunkwise([first], { name, chunks: first.chunks, dtype: "int64", operation: CHECK_FOUND, params: name });
}
