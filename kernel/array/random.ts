// Random arrays. A value depends on the seed and on its flat index, never on the chunks.
import { checkOptions, DaskError } from "../base/errors.ts";
import { isFloat, type NumericType } from "../simd/numeric-types.ts";
import { rangeOf } from "../simd/promotion.ts";
import { apply, cast } from "../simd/term.ts";
import { checkType } from "../values/ndarray.ts";
import { checkShape, type Shape } from "../values/shape.ts";
import type { ChunkSpec } from "./chunks.ts";
import { checkFinite, generated } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";

export interface RandomOptions {
  /** The shape. By default there are no dimensions. */
  readonly size?: number | Shape;
  readonly chunks?: ChunkSpec;
  /** A whole number below 2^64. Without one, a seed is drawn when the array is built. */
  readonly seed?: number | bigint;
}

export interface UniformOptions extends RandomOptions {
  /** By default, 0. */
  readonly low?: number;
  /** By default, 1. */
  readonly high?: number;
}

export interface RandintOptions extends RandomOptions {
  /** The least value, 0 by default. As in NumPy, it stands for `high` if it is given alone. */
  readonly low?: number | bigint;
  /** One more than the greatest value. */
  readonly high?: number | bigint;
  /** By default, `"int64"`. */
  readonly dtype?: NumericType;
}

const RANDOM_OPTIONS = ["size", "chunks", "seed"];

export function random(options: RandomOptions): ArrayExpr {
  checkOptions("random", options, RANDOM_OPTIONS);
  return scaledFractions("random", 0, 1, options);
}

export function uniform(options: UniformOptions): ArrayExpr {
  checkOptions("uniform", options, ["low", "high", ...RANDOM_OPTIONS]);
  const [low, high] = [Number(checkFinite("low", options.low ?? 0)), Number(checkFinite("high", options.high ?? 1))];
  return scaledFractions("uniform", low, checkFinite("high - low", high - low), options);
}

function scaledFractions(name: string, low: number, width: number, { size, chunks, seed }: RandomOptions): ArrayExpr {
  const generator = { kind: "randomFractions", seed: seedOf(seed) } as const;
  return generated(name, generator, checkShape("size", size ?? []), chunks, (fraction) => {
    const scaled = width === 1 ? fraction : apply("mul", [fraction, width]);
    return low === 0 ? scaled : apply("add", [scaled, low]);
  });
}

export function randint(options: RandintOptions): ArrayExpr {
  checkOptions("randint", options, ["low", "high", "dtype", ...RANDOM_OPTIONS]);
  const { size = [], chunks, seed, dtype = "int64" } = options;
  if (isFloat(checkType(dtype))) throw new DaskError(`randint makes integers, not ${dtype}. Use astype afterwards.`);
  const low = checkWhole("low", options.high === undefined ? 0 : (options.low ?? 0));
  const high = checkWhole("high", options.high ?? options.low);
  if (low >= high) throw new DaskError(`randint needs low below high, not ${low} and ${high}.`);
  const [least, greatest] = rangeOf(dtype);
  if (low < least || high - 1n > greatest) {
    throw new DaskError(
      `The values from ${low} up to ${high} do not fit in ${dtype}, which holds ${least} to ${greatest}.`,
    );
  }
  const generator = { kind: "randomIntegers", seed: seedOf(seed), low, range: high - low } as const;
  return generated("randint", generator, checkShape("size", size), chunks, (value) => cast(value, dtype));
}

function checkWhole(name: string, value: number | bigint | undefined): bigint {
  if (typeof value === "bigint" || Number.isInteger(value)) return BigInt(value as number | bigint);
  throw new DaskError(`${name} must be a whole number, not ${String(value)}.`);
}

function seedOf(given: number | bigint | undefined): bigint {
  if (given === undefined) return crypto.getRandomValues(new BigUint64Array(1))[0];
  const seed = checkWhole("seed", given);
  if (seed !== BigInt.asUintN(64, seed)) throw new DaskError(`seed must be from 0 up to 2^64, not ${seed}.`);
  return seed;
}
