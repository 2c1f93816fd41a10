import { defineMethods } from "../methods.ts";
import type { DataFrame } from "./dataframe.ts";
import type { Series } from "./series.ts";

export interface FrameGroupMethods<_Row> {}

export interface SeriesGroupMethods<_Value> {}

export function defineFrameGroupMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {});
}

export function defineSeriesGroupMethods(target: { prototype: Series }): void {
  defineMethods(target, {});
}
