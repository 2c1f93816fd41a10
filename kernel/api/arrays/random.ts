import type { ArrayExpr } from "../../array/plan/expr.ts";
import { binomial, type BinomialOptions, poisson, type PoissonOptions } from "../../array/random/counts.ts";
import { choice, type ChoiceOptions, permutation, type PermutationOptions } from "../../array/random/picks.ts";
import {
  exponential,
  type ExponentialOptions,
  type FloatOptions,
  normal,
  type NormalOptions,
  randint,
  type RandintOptions,
  random as randomFloats,
  uniform,
  type UniformOptions,
} from "../../array/random/random.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { type ArrayLike, DaskArray, exprOf, type Shaped } from "./dask-array.ts";

type Drawn<Options> = Shaped<Options extends { size: infer Size } ? Size : []>;

/** Values that are picked from an array come in chunks of its choosing, so they are cut anew. */
function picked<Options extends PermutationOptions, Result>(
  pick: (from: number | ArrayExpr, options: Options) => ArrayExpr,
  from: ArrayLike,
  options: Options,
): DaskArray<Result> {
  if (typeof from === "number") return new DaskArray(pick(from, options));
  const values = new DaskArray<Result>(pick(exprOf(from), { ...options, chunks: undefined }));
  return options.chunks === undefined ? values : values.rechunk(options.chunks);
}

export const random = {
  /** Floats from 0 up to 1. */
  random: <const Options extends FloatOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(randomFloats(options ?? {})),
  /** Floats from `low` up to `high`. */
  uniform: <const Options extends UniformOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(uniform(options ?? {})),
  /** Integers from `low` up to but not including `high`. */
  randint: <const Options extends RandintOptions>(options: Options): Drawn<Options> => new DaskArray(randint(options)),
  normal: <const Options extends NormalOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(normal(options ?? {})),
  exponential: <const Options extends ExponentialOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(exponential(options ?? {})),
  poisson: <const Options extends PoissonOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(poisson(options ?? {})),
  /** The number of successes in `n` trials. */
  binomial: <const Options extends BinomialOptions>(options: Options): Drawn<Options> =>
    new DaskArray(binomial(options)),
  /** Picks among the integers below a number, or along the first axis of an array. */
  choice: (from: ArrayLike, options: ChoiceOptions = {}): DaskArray => picked(choice, from, options),
  /** The integers below a number, or an array along its first axis, in random order. */
  permutation: (of: ArrayLike, options: PermutationOptions = {}): DaskArray<NDArray> =>
    picked(permutation, of, options),
};
