// The package's public names.
export { config } from "../base/config.ts";
export { DaskError } from "../base/errors.ts";
export { Collection } from "./collection.ts";
export { compute, type ComputeOptions, persist } from "./compute.ts";
export { display } from "../base/display.ts";
export { col, ColumnExpression, lit, when } from "./frames/column-expression.ts";
export { DataFrame } from "./frames/dataframe.ts";
export * as dd from "./frames/dd.ts";
export { ColumnValues, ComputedSeries, Frame } from "./frames/frame.ts";
export { GroupBy } from "./frames/groupby.ts";
export { Reduction } from "./frames/reduction.ts";
export { Series } from "./frames/series.ts";
export { da, DaskArray, NDArray } from "./da.ts";
export { delayed, Delayed } from "./delayed.ts";
