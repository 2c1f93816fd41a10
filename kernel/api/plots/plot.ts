import { checkCount, DaskError, refuseOptions } from "../../base/errors.ts";
import { sourceOfBatches } from "../../frame/plan/memory-source.ts";
import { Scan } from "../../frame/plan/scan.ts";
import { hasKnownColumns } from "../../frame/plan/schema.ts";
import { outletFor } from "../../report/file.ts";
import { planArrayPlot, planFramePlot, type PlotChoices, type PlotPlan } from "../../report/plot-plan.ts";
import { NDArray } from "../../values/ndarray.ts";
import { type ArrayLike, DaskArray, exprOf } from "../arrays/dask-array.ts";
import { Collection } from "../collection.ts";
import { isComputedFrame, isLazyFrame } from "../describe.ts";
import type { DataFrame } from "../frames/dataframe.ts";
import { fromRecords } from "../frames/dd.ts";
import type { ComputedSeries, Frame } from "../frames/frame.ts";
import type { Series } from "../frames/series.ts";
import type { FileOptions } from "../visualize.ts";
import { reducePlot } from "./reduce.ts";

export interface PlotOptions extends PlotChoices, FileOptions {
  readonly title?: string;
  readonly xLabel?: string;
  readonly yLabel?: string;
  /** The number of a histogram's bins, or of a heat map's along each axis. */
  readonly bins?: number;
}

/** A frame, series or array, lazy or computed, or a list of numbers or records. */
export type Plottable<Row> =
  DataFrame<Row> | Series<Row> | Frame<Row> | ComputedSeries<Row> | ArrayLike | readonly object[];

const MOST_BINS = 1000;

/** Draws a line, bar, scatter, histogram or heat map. Lazy data is reduced by the workers, and is never whole in memory. */
export async function plot<Row>(data: Plottable<Row>, options: PlotOptions = {}): Promise<void> {
  const { kind, x, y, color, title, xLabel, yLabel, bins, filename } = options;
  if (bins !== undefined && checkCount("bins", bins, 1) > MOST_BINS)
    throw new DaskError(`bins may be at most ${MOST_BINS}.`);
  if (kind === "histogram" && x !== undefined && y !== undefined)
    throw new DaskError("A histogram counts the values in x or those in y. Give only one of the two.");
  const show = outletFor("plot", filename);
  const plan = await planOf(data, { kind, x, y, color });
  if (plan.kind !== "histogram" && plan.kind !== "heatmap")
    refuseOptions("plot", options, ["bins"], "a histogram or a heat map");
  const reduced = await reducePlot(plan, bins, data instanceof Collection ? {} : { scheduler: "single-threaded" });
  await show({
    ...reduced,
    kind: "plot",
    mark: plan.kind,
    title,
    x: { ...reduced.x, label: xLabel ?? reduced.x.label },
    y: { ...reduced.y, label: yLabel ?? reduced.y.label },
  });
}

async function planOf(data: unknown, choices: PlotChoices): Promise<PlotPlan> {
  if (isLazyFrame(data))
    return planFramePlot((hasKnownColumns(data.expr.schema) ? data : await data.persist()).expr, choices);
  if (isComputedFrame(data)) return planFramePlot(new Scan(sourceOfBatches(data.schema, data.batches)), choices);
  if (data instanceof DaskArray) return planArrayPlot((await data.computeChunkSizes()).expr, choices);
  const isList = Array.isArray(data);
  if (isList && typeof data[0] === "object" && !Array.isArray(data[0]) && data[0] !== null) {
    return planFramePlot(fromRecords(data as object[]).expr, choices);
  }
  if (isList || data instanceof NDArray || ArrayBuffer.isView(data))
    return planArrayPlot(exprOf(data as ArrayLike), choices);
  const hint = data instanceof Promise ? " Is an await missing?" : "";
  throw new DaskError(`plot takes a frame, a series, an array, or a list of numbers or records.${hint}`);
}
