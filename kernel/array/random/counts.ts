// Poisson and binomial counts. A narrow distribution is listed and drawn by weight, and a wide one drawn by rejection.
import { checkCount } from "../../base/errors.ts";
import type { Generator } from "../../compute/elementwise/generators.ts";
import { checkShape } from "../../values/shape.ts";
import { checkRange } from "../plan/checks.ts";
import { generated } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { type RandomOptions, seedOf } from "./random.ts";

export interface PoissonOptions extends RandomOptions {
  /** The mean, 1 by default. */
  readonly lam?: number;
}

export interface BinomialOptions extends RandomOptions {
  /** The number of trials. */
  readonly n: number;
  /** The chance that one succeeds. */
  readonly p: number;
}

/** Counts then stay exact as floats. */
const LARGEST_MEAN = 2 ** 52;

/** The largest variance of a distribution that is listed. */
const WIDEST_LISTED = 200 ** 2;

/** A count this much less likely than the mode is beyond what a uniform float can pick. */
const NEGLIGIBLE = 1e-20;

export function poisson(options: PoissonOptions): ArrayExpr {
  const mean = checkRange("lam", options.lam ?? 1, LARGEST_MEAN);
  const seed = seedOf(options.seed);
  if (mean > WIDEST_LISTED) return counts("poisson", { kind: "randomCounts", seed, mean }, options);
  return counts(
    "poisson",
    listed(seed, Math.floor(mean), (count) => mean / count),
    options,
  );
}

export function binomial(options: BinomialOptions): ArrayExpr {
  const [trials, p] = [checkCount("n", options.n), checkRange("p", options.p, 1)];
  const seed = seedOf(options.seed);
  const mean = trials * p;
  if (mean * (1 - p) > WIDEST_LISTED) return counts("binomial", { kind: "randomCounts", seed, mean, trials }, options);
  const growth = (count: number): number => ((trials - count + 1) * p) / (count * (1 - p));
  return counts("binomial", listed(seed, Math.min(trials, Math.floor(mean + p)), growth), options);
}

function counts(name: string, generator: Generator, { size = [], chunks }: RandomOptions): ArrayExpr {
  return generated(name, generator, checkShape("size", size), chunks);
}

/** @param growth How many times likelier a count is than the one before. */
function listed(seed: bigint, mode: number, growth: (count: number) => number): Generator {
  const below: number[] = [];
  const above: number[] = [];
  for (let count = mode, weight = 1; count > 0 && (weight /= growth(count)) > NEGLIGIBLE; count--) below.push(weight);
  for (let count = mode + 1, weight = 1; (weight *= growth(count)) > NEGLIGIBLE; count++) above.push(weight);
  const weights = Float64Array.from([...below.toReversed(), 1, ...above]);
  return { kind: "randomWeighted", seed, low: mode - below.length, weights };
}
