// A value as the editor shows it: its own view, with what makes that view one to explore. Nothing is computed.
import { blockCount, largestBlock } from "../array/plan/chunks.ts";
import { viewOf } from "../base/display.ts";
import { formatBytes, formatCount } from "../base/sizes.ts";
import type { SummaryView, View } from "../base/views.ts";
import { chunkGrid } from "../report/arrays.ts";
import { adviceOn, outlineOf } from "../report/outline.ts";
import { itemSize } from "../values/numeric-types.ts";
import { sizeOf } from "../values/shape.ts";
import { Bag } from "./bag.ts";
import { Collection } from "./collection.ts";
import { DaskArray } from "./arrays/dask-array.ts";
import { DataFrame } from "./frames/dataframe.ts";
import { ComputedSeries, Frame } from "./frames/frame.ts";
import { Series } from "./frames/series.ts";
import { handleOf } from "./handles.ts";
import { totalLength } from "../values/column.ts";

const MOST_LIGHT_CELLS = 500_000;

export const isLazyFrame = (value: unknown): value is DataFrame | Series =>
  value instanceof DataFrame || value instanceof Series;

export const isComputedFrame = (value: unknown): value is Frame | ComputedSeries =>
  value instanceof Frame || value instanceof ComputedSeries;

export function fullView(value: unknown): View {
  const view = viewOf(value);
  if (view.kind === "summary" && value instanceof Collection) return collectionView(value as Collection, view);
  if (view.kind !== "table" || !isComputedFrame(value)) return view;
  const cells = totalLength(value.batches) * value.schema.fields.length;
  return { ...view, handle: handleOf(value, cells <= MOST_LIGHT_CELLS) };
}

function collectionView(collection: Collection, summary: SummaryView): SummaryView {
  const outline = outlineOf(collection.expr);
  const facts = [...summary.facts];
  const hasTasks = facts.some(([label]) => label.toLowerCase() === "tasks");
  if (outline && !hasTasks) facts.push(["Tasks", formatCount(outline.tasks)]);
  if (outline?.heldBytes) facts.push(["Persisted", formatBytes(outline.heldBytes)]);
  const handle = handleOf(collection, outline?.holdsData === false);
  return { ...summary, facts, handle, ...blocksOf(collection) };
}

function blocksOf(collection: unknown): Partial<SummaryView> {
  if (collection instanceof DaskArray && collection.ndim > 0 && collection.expr.isSized) {
    const { chunks, dtype } = collection.expr;
    const count = blockCount(chunks);
    const advice = adviceOn("chunk", count, sizeOf(largestBlock(chunks)) * itemSize(dtype));
    return { advice, grid: chunkGrid(chunks), blocks: { noun: "block", count } };
  }
  if (!(isLazyFrame(collection) || collection instanceof Bag)) return {};
  const count = collection.npartitions;
  const bytes = collection instanceof DataFrame ? collection.expr.estimate?.bytes : undefined;
  const advice = bytes === undefined ? undefined : adviceOn("partition", count, bytes / count);
  return { advice, blocks: { noun: "partition", count } };
}
