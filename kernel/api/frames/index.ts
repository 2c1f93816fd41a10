import { DataFrame } from "./dataframe.ts";
import { defineEagerMethods } from "./eager.ts";
import { ComputedSeries, Frame } from "./frame.ts";
import { Series } from "./series.ts";

export type { Decimal } from "../../values/decimal.ts";
export { col, ColumnExpression, lit, when } from "./column-expression.ts";
export { DataFrame } from "./dataframe.ts";
export * as dd from "./dd.ts";
export { ColumnValues, ComputedSeries, Frame } from "./frame.ts";
export { GroupBy } from "./groupby.ts";
export { Reduction } from "./reduction.ts";
export { Series } from "./series.ts";

// The lazy and the computed classes import each other, so only here are all of them sure to exist.
defineEagerMethods(Frame, DataFrame);
defineEagerMethods(ComputedSeries, Series);
