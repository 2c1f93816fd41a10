/** The reductions that need nothing but a column. */
export const PLAIN_REDUCTIONS = [
  "count",
  "sum",
  "prod",
  "mean",
  "min",
  "max",
  "var",
  "std",
  "median",
  "nunique",
  "first",
  "last",
  "any",
  "all",
] as const;

export type PlainReduction = (typeof PLAIN_REDUCTIONS)[number];

export type AggregateName = PlainReduction | "size" | "quantile" | "corr" | "cov";
