import { defineMethods } from "../methods.ts";
import type { DataFrame } from "./dataframe.ts";
import type { Series } from "./series.ts";

export interface FrameReshapeMethods<_Row> {}

export interface SeriesReshapeMethods<_Value> {}

export function defineFrameReshapeMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {});
}

export function defineSeriesReshapeMethods(target: { prototype: Series }): void {
  defineMethods(target, {});
}
