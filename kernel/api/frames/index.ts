export type { Decimal } from "../../values/decimal.ts";
export { col, ColumnExpression, lit, when } from "./column-expression.ts";
export { DataFrame } from "./dataframe.ts";
export * as dd from "./dd.ts";
export { ColumnValues, ComputedSeries, Frame } from "./frame.ts";
export { GroupBy } from "./groupby.ts";
export { Reduction } from "./reduction.ts";
export { Series } from "./series.ts";
