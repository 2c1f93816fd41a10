// The start of one partition or block. Only the tasks behind that one are run.
import { inspect } from "node:util";
import { checkCount, DaskError } from "../base/errors.ts";
import { formatCount } from "../base/sizes.ts";
import type { TableView } from "../base/views.ts";
import { cornerOf, cornerTable } from "../report/arrays.ts";
import { rowsThatFit } from "../report/frames.ts";
import type { NDArray } from "../values/ndarray.ts";
import { DaskArray } from "./arrays/dask-array.ts";
import { Bag } from "./bag.ts";
import { fullView, isLazyFrame } from "./describe.ts";
import { DataFrame } from "./frames/dataframe.ts";
import { fromColumns } from "./frames/dd.ts";
import type { Frame } from "./frames/frame.ts";

const MOST_ITEMS = 1000;

export async function preview(value: unknown, block: number): Promise<TableView> {
  if (!(value instanceof DaskArray || value instanceof Bag || isLazyFrame(value))) {
    throw new DaskError("Only arrays, frames and bags have previews.");
  }
  if (checkCount("The number", block) >= value.npartitions) {
    throw new DaskError(`The number must be from 0 to ${formatCount(value.npartitions - 1)}.`);
  }
  if (value instanceof DaskArray) {
    const { chunks } = value.expr;
    const { start, shape } = cornerOf(chunks, block);
    const corner = value.get(...start.map((from, axis) => `${from}:${from + shape[axis]}`));
    return cornerTable(chunks, block, (await corner.compute()) as NDArray);
  }
  const wanted = value instanceof Bag ? MOST_ITEMS : rowsThatFit(value.expr.schema.fields.length);
  const head =
    value instanceof Bag
      ? await firstItems(value, block)
      : await new DataFrame(value.expr).getPartition(block).head(wanted);
  const table = fullView(head) as TableView;
  return { ...table, title: `${table.totalRows < wanted ? "Partition" : "Head of partition"} ${formatCount(block)}` };
}

/** Items may be anything, so they are shown as text. */
async function firstItems(bag: Bag<unknown>, partition: number): Promise<Frame> {
  const heads = bag.mapPartitions((items) => items.slice(0, MOST_ITEMS)).toDelayed();
  const items = await heads[partition].compute();
  const item = items.map((each) => inspect(each, { breakLength: Infinity, compact: true }));
  return fromColumns({ item }).compute({ scheduler: "single-threaded" });
}
