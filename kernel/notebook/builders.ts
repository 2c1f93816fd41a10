// The parts of the library that only describe work. A hover may call these, and nothing else.
import { isProxy } from "node:util/types";
import { ColumnExpression } from "../api/frames/column-expression.ts";
import { col, Collection, da, dd, lit, when } from "../api/checked.ts";

const GROUPS = {
  operators:
    "add sub mul div floordiv mod pow neg abs eq ne lt le gt ge and or xor not when otherwise where clip round",
  ufuncs: "sqrt exp log log2 log10 sin cos tan tanh arctan2 floor ceil sign isnan isfinite minimum maximum astype isin",
  reductions: "sum prod min max mean var std any all argmin argmax median quantile count nunique first last corr cov",
  scans: "cumsum cumprod cummax cummin cumcount diff shift rolling rank topk argtopk unique valueCounts describe len",
  creation: "arange linspace zeros ones full eye",
  shapes: "get transpose reshape ravel squeeze expandDims broadcastTo concatenate stack flip roll pad rechunk",
  algebra: "dot matmul outer tensordot",
  columns: "col select drop rename assign toFrame explode melt unnest field",
  rows: "filter dropna fillna ffill bfill isna notna between dropDuplicates sortValues nlargest nsmallest loc iloc",
  tables: "groupby agg size resample merge concat setIndex resetIndex repartition shuffle getPartition",
  text: "lower upper strip startswith endswith split contains replace slice extract",
  times: "year month day hour minute second dayOfWeek strftime tzLocalize tzConvert totalSeconds",
  bags: "flatten pluck distinct frequencies",
};

/** The names of such functions, and of such methods of lazy values. */
export const BUILDERS = new Set(Object.values(GROUPS).flatMap((names) => names.split(" ")));

/** The properties of a lazy value that hold more of those methods. */
export const ACCESSORS = ["str", "dt", "list", "struct"];

const inNamespaces = [da, dd].flatMap((space) =>
  Object.entries<unknown>({ ...space }).filter(([name]) => BUILDERS.has(name)),
);

export const LIBRARY_BUILDERS = new Set<unknown>([col, lit, when, ...inNamespaces.map(([, builder]) => builder)]);

export function isLazy(value: unknown): boolean {
  return !isProxy(value) && (value instanceof Collection || value instanceof ColumnExpression);
}
