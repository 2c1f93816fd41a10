import { defineMethods } from "../methods.ts";
import type { DataFrame } from "./dataframe.ts";
import type { Series } from "./series.ts";

export interface FrameJoinMethods<_Row> {}

export interface SeriesJoinMethods<_Value> {}

export function defineFrameJoinMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {});
}

export function defineSeriesJoinMethods(target: { prototype: Series }): void {
  defineMethods(target, {});
}
