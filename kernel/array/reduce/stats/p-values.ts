// Each tail is worked out directly, never as 1 less the rest, so that tiny p-values keep their digits.
import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import gammaln from "@stdlib/math-base-special-gammaln";
import type { Outcome } from "./formulas.ts";

export type Alternative = "two-sided" | "less" | "greater";

export function pValueOf(outcome: Outcome, alternative: Alternative): number {
  const { statistic } = outcome;
  if (Number.isNaN(statistic) || ("df" in outcome && !(outcome.df > 0))) return NaN;
  switch (outcome.distribution) {
    case "normal":
      return sided(erfc(Math.abs(statistic) / Math.SQRT2), statistic, alternative);
    case "t":
      return sided(tailOfF(statistic ** 2, 1, outcome.df), statistic, alternative);
    case "f":
      return tailOfF(statistic, outcome.df, outcome.dfWithin);
    case "chi2":
      return statistic === Infinity ? 0 : tailOfGamma(Math.max(statistic, 0) / 2, outcome.df / 2);
  }
}

function sided(bothTails: number, statistic: number, alternative: Alternative): number {
  if (alternative === "two-sided") return bothTails;
  return statistic > 0 === (alternative === "greater") ? bothTails / 2 : 1 - bothTails / 2;
}

/** The beta function is given whichever of its two arguments is far from 1. */
function tailOfF(statistic: number, df: number, dfWithin: number): number {
  const ratio = (df * statistic) / dfWithin;
  if (ratio > 1) return betainc(1 / (1 + ratio), dfWithin / 2, df / 2);
  return betainc(ratio / (1 + ratio), df / 2, dfWithin / 2, true, true);
}

/** stdlib's `gammainc` is wrong in the third digit once the shape is in the thousands. */
function tailOfGamma(x: number, shape: number): number {
  const factor = gammaFactor(x, shape);
  if (x < shape + 1) {
    let sum = 0;
    for (let k = 1, term = 1 / shape; sum + term !== sum; term *= x / (shape + k++)) sum += term;
    return 1 - factor * sum;
  }
  // Legendre's continued fraction, from a depth at which it has converged for any such x.
  let fraction = 0;
  for (let k = Math.ceil(100 + 10 * Math.sqrt(shape)); k > 0; k--)
    fraction = (k * (shape - k)) / (x - shape + 2 * k + 1 + fraction);
  return factor / (x - shape + 1 + fraction);
}

/** x^shape e^-x / Γ(shape). For a large shape, Stirling's series lets the large terms cancel exactly. */
function gammaFactor(x: number, shape: number): number {
  if (shape < 1000) return Math.exp(shape * Math.log(x) - x - gammaln(shape));
  const excess = (x - shape) / shape;
  const correction = 1 / (12 * shape) - 1 / (360 * shape ** 3);
  return Math.sqrt(shape / (2 * Math.PI)) * Math.exp(shape * (Math.log1p(excess) - excess) - correction);
}
