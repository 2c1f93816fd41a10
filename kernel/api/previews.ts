// The start of one partition or block. Only the tasks behind that one are run.
import { checkCount, DaskError } from "../base/errors.ts";
import { formatCount } from "../base/sizes.ts";
import type { TableView } from "../base/views.ts";
import { cornerOf, cornerTable } from "../report/arrays.ts";
import { rowsThatFit, tableView } from "../report/frames.ts";
import type { NDArray } from "../values/ndarray.ts";
import { DaskArray } from "./arrays/dask-array.ts";
import { isLazyFrame } from "./describe.ts";
import { DataFrame } from "./frames/dataframe.ts";

export async function preview(value: unknown, block: number): Promise<TableView> {
  if (!(value instanceof DaskArray || isLazyFrame(value))) throw new DaskError("Only arrays and frames have previews.");
  if (checkCount("The number", block) >= value.npartitions) {
    throw new DaskError(`The number must be from 0 to ${formatCount(value.npartitions - 1)}.`);
  }
  if (value instanceof DaskArray) {
    const { chunks } = value.expr;
    const { start, shape } = cornerOf(chunks, block);
    const corner = value.get(...start.map((from, axis) => `${from}:${from + shape[axis]}`));
    return cornerTable(chunks, block, (await corner.compute()) as NDArray);
  }
  const wanted = rowsThatFit(value.expr.schema.fields.length);
  const { schema, batches } = await new DataFrame(value.expr).getPartition(block).head(wanted);
  const table = tableView(schema, batches);
  return { ...table, title: `${table.totalRows < wanted ? "Partition" : "Head of partition"} ${formatCount(block)}` };
}
