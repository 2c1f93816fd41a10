// Each statistic at one position, from the summaries of its samples there. A sample's are its count, mean and central moments.
import { DaskError } from "../../../base/errors.ts";

type Summaries = readonly number[];

/** A statistic, and its distribution under the null hypothesis. */
export type Outcome = { readonly statistic: number } & (
  | { readonly distribution: "normal" }
  | { readonly distribution: "t" | "chi2"; readonly df: number }
  | { readonly distribution: "f"; readonly df: number; readonly dfWithin: number }
);

/** A variance that rounding alone could cause leaves a sample without a shape. */
function standardized(moment: number, order: number, mean: number, variance: number): number {
  return variance <= (Number.EPSILON * mean) ** 2 ? NaN : moment / variance ** (order / 2);
}

function skew([, mean, variance, third]: Summaries): number {
  return standardized(third, 3, mean, variance);
}

function kurtosis([, mean, variance, fourth]: Summaries): number {
  return standardized(fourth, 4, mean, variance);
}

/** Kurtosis is here Pearson's, which is 3 for a normal distribution. */
export const MEASURES = {
  skew,
  kurtosis,
  unbiasedSkew(sample: Summaries): number {
    const [n] = sample;
    return n > 2 ? (Math.sqrt(n * (n - 1)) / (n - 2)) * skew(sample) : skew(sample);
  },
  unbiasedKurtosis(sample: Summaries): number {
    const [n] = sample;
    return n > 3 ? ((n * n - 1) * kurtosis(sample) - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3)) + 3 : kurtosis(sample);
  },
};

/** D'Agostino's transformation of the skewness to a normal score. */
function skewScore(sample: Summaries): number {
  const [n] = sample;
  if (n < 8) return NaN;
  const y = skew(sample) * Math.sqrt(((n + 1) * (n + 3)) / (6 * (n - 2)));
  // The excess kurtosis of y. Written as a difference from 3, it would lose its digits in a large sample.
  const excess = (36 * (n - 7) * (n * n + 2 * n - 5)) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
  const spread = (2 * excess) / (Math.sqrt(4 + 2 * excess) + 2);
  return Math.asinh(y * Math.sqrt(spread / 2)) / Math.sqrt(Math.log1p(spread) / 2);
}

/** Anscombe and Glynn's transformation of the kurtosis to a normal score. */
function kurtosisScore(sample: Summaries): number {
  const [n] = sample;
  if (n < 5) return NaN;
  const variance = (24 * n * (n - 2) * (n - 3)) / ((n + 1) ** 2 * (n + 3) * (n + 5));
  const x = (kurtosis(sample) - (3 * (n - 1)) / (n + 1)) / Math.sqrt(variance);
  const skewness =
    ((6 * (n * n - 5 * n + 2)) / ((n + 7) * (n + 9))) * Math.sqrt((6 * (n + 3) * (n + 5)) / (n * (n - 2) * (n - 3)));
  const a = 6 + (8 / skewness) * (2 / skewness + Math.sqrt(1 + 4 / skewness ** 2));
  const root = Math.cbrt((1 - 2 / a) / (1 + x * Math.sqrt(2 / (a - 4))));
  return (1 - 2 / (9 * a) - root) / Math.sqrt(2 / (9 * a));
}

/** As in SciPy. */
const TOTALS_TOLERANCE = Math.sqrt(Number.EPSILON);

export const TESTS = {
  oneSample([n, mean, variance, expected]: Summaries): Outcome {
    return { statistic: (mean - expected) / Math.sqrt(variance / (n - 1)), distribution: "t", df: n - 1 };
  },

  pooled([n1, mean1, variance1, n2, mean2, variance2]: Summaries): Outcome {
    const df = n1 + n2 - 2;
    const variance = (n1 * variance1 + n2 * variance2) / df;
    return { statistic: (mean1 - mean2) / Math.sqrt(variance * (1 / n1 + 1 / n2)), distribution: "t", df };
  },

  welch([n1, mean1, variance1, n2, mean2, variance2]: Summaries): Outcome {
    const [first, second] = [variance1 / (n1 - 1), variance2 / (n2 - 1)];
    // Without any variance the degrees of freedom are undefined, and do not matter.
    const df = (first + second) ** 2 / (first ** 2 / (n1 - 1) + second ** 2 / (n2 - 1)) || 1;
    return { statistic: (mean1 - mean2) / Math.sqrt(first + second), distribution: "t", df };
  },

  oneWay(summaries: Summaries): Outcome {
    const groups = Array.from({ length: summaries.length / 3 }, (_, at) => summaries.slice(3 * at, 3 * at + 3));
    const total = (termOf: (mean: number, variance: number) => number): number =>
      groups.reduce((sum, [n, mean, variance]) => sum + n * termOf(mean, variance), 0);
    const [count, origin] = [total(() => 1), groups[0][1]];
    const grandMean = total((mean) => mean - origin) / count;
    const [df, dfWithin] = [groups.length - 1, count - groups.length];
    const between = total((mean) => (mean - origin - grandMean) ** 2) / df;
    return { statistic: between / (total((_, variance) => variance) / dfWithin), distribution: "f", df, dfWithin };
  },

  divergence([statistic, df, observed, expected]: Summaries): Outcome {
    if (Math.abs(observed - expected) > TOTALS_TOLERANCE * Math.min(observed, expected)) {
      throw new DaskError(
        `The observed frequencies add up to ${observed}, but the expected to ${expected}. Scale fExp to the same total.`,
      );
    }
    return { statistic, distribution: "chi2", df };
  },

  skewness: (sample: Summaries): Outcome => ({ statistic: skewScore(sample), distribution: "normal" }),

  kurtosis: (sample: Summaries): Outcome => ({ statistic: kurtosisScore(sample), distribution: "normal" }),

  normality([n, mean, variance, third, fourth]: Summaries): Outcome {
    const statistic = skewScore([n, mean, variance, third]) ** 2 + kurtosisScore([n, mean, variance, fourth]) ** 2;
    return { statistic, distribution: "chi2", df: 2 };
  },
};
