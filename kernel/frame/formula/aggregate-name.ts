export type AggregateName =
  "size" | "count" | "sum" | "mean" | "min" | "max" | "var" | "std" | "first" | "last" | "any" | "all";
