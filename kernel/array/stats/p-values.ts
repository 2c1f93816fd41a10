// Each tail is worked out directly, never as 1 less the rest, so that tiny p-values keep their digits.
import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import gammainc from "@stdlib/math-base-special-gammainc";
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
      return statistic === Infinity ? 0 : gammainc(Math.max(statistic, 0) / 2, outcome.df / 2, true, true);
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
