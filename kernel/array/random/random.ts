// Random arrays. A value depends on the seed and on its flat index, never on the chunks.
import { DaskError } from "../../base/errors.ts";
import { apply, cast } from "../../compute/elementwise/ir.ts";
import { checkType } from "../../values/ndarray.ts";
import { isFloat, type NumericType } from "../../values/numeric-types.ts";
import { rangeOf } from "../../values/promotion.ts";
import { checkShape, type Shape } from "../../values/shape.ts";
import { checkFinite, checkRange } from "../plan/checks.ts";
import type { ChunkSpec } from "../plan/chunks.ts";
import { generated } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";

export interface RandomOptions {
  /** The shape. By default there are no dimensions. */
  readonly size?: number | Shape;
  readonly chunks?: ChunkSpec;
  /** A whole number below 2^64. Without one, a seed is drawn when the array is built. */
  readonly seed?: number | bigint;
}

export interface FloatOptions extends RandomOptions {
  /** By default, `"float64"`. */
  readonly dtype?: "float32" | "float64";
}

export interface NormalOptions extends FloatOptions {
  /** The mean, 0 by default. */
  readonly loc?: number;
  /** The standard deviation, 1 by default. */
  readonly scale?: number;
}

export interface ExponentialOptions extends FloatOptions {
  /** The mean, 1 by default. */
  readonly scale?: number;
}

export interface UniformOptions extends FloatOptions {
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

export function random(options: FloatOptions): ArrayExpr {
  return scaled("random", "randomFractions", 0, 1, options);
}

export function uniform(options: UniformOptions): ArrayExpr {
  const [low, high] = [Number(checkFinite("low", options.low ?? 0)), Number(checkFinite("high", options.high ?? 1))];
  return scaled("uniform", "randomFractions", low, checkFinite("high - low", high - low), options);
}

export function normal(options: NormalOptions): ArrayExpr {
  const loc = Number(checkFinite("loc", options.loc ?? 0));
  return scaled("normal", "randomNormal", loc, checkRange("scale", options.scale ?? 1), options);
}

export function exponential(options: ExponentialOptions): ArrayExpr {
  return scaled("exponential", "randomExponential", 0, checkRange("scale", options.scale ?? 1), options);
}

function scaled(
  name: string,
  kind: "randomFractions" | "randomNormal" | "randomExponential",
  offset: number,
  scale: number,
  { size, chunks, seed, dtype = "float64" }: FloatOptions,
): ArrayExpr {
  const source = kind === "randomFractions" && dtype === "float32" ? "randomSingleFractions" : kind;
  return generated(name, { kind: source, seed: seedOf(seed) }, checkShape("size", size ?? []), chunks, (drawn) => {
    let value = cast(drawn, dtype);
    if (scale !== 1) value = apply("mul", [value, scale]);
    return offset === 0 ? value : apply("add", [value, offset]);
  });
}

export function randint(options: RandintOptions): ArrayExpr {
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

export function seedOf(given: number | bigint | undefined): bigint {
  if (given === undefined) return crypto.getRandomValues(new BigUint64Array(1))[0];
  const seed = checkWhole("seed", given);
  if (seed !== BigInt.asUintN(64, seed)) throw new DaskError(`seed must be from 0 up to 2^64, not ${seed}.`);
  return seed;
}
