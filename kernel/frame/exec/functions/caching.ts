// How the results of a function that is not repeatable are cached, for frames.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { columnToList } from "../../../compute/convert/to-values.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { inputsFirst } from "../../../graph/walk.ts";
import type { Caching } from "../../../plan/cache.ts";
import type { Expr } from "../../../plan/expr.ts";
import { type DataType, isSameType, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { Filter } from "../../plan/filter.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { InOrder } from "../../plan/in-order.ts";
import { sourceOfBlocks } from "../../plan/memory-source.ts";
import { Partitions } from "../../plan/partitions.ts";
import { Project, unchanged } from "../../plan/project.ts";
import { Scan } from "../../plan/scan.ts";
import { firstWithSameRows, Zip } from "../../plan/zip.ts";
import { mapBatches } from "../partition.ts";

/** The values go through JavaScript again, so they become what the function's own results would have. */
export const WIDEN_RESULTS = defineOperation<DataType>("frame.widen-results", ({ params: type, inputs }) =>
  mapBatches(inputs[0], [], ({ length, columns: [column] }) => ({
    length,
    columns: [isSameType(column.type, type) ? column : columnFromList(columnToList(column), type)],
  })),
);

/** Holds every column, in the order and the partitions that any reader could ask for. */
export function cachingOfFrame(frame: FrameExpr, isByBlock = false): Caching {
  const { schema, npartitions, estimate } = frame;
  const read = (blocks: Layer): Scan => {
    const source = sourceOfBlocks(schema, blocks, frame);
    return new Scan(blocks.kind === "held" ? source : { ...source, estimate });
  };
  const type = schema.fields.map((field) => typeName(field.type)).join();
  return { expr: new Partitions(new InOrder(frame), 0, npartitions), type, isByBlock, read };
}

/** For a node that adds one column. Where its input can be read again, only that column is held. */
export function cachingOfColumn(frame: FrameExpr, name: string, isByBlock: boolean): Caching {
  const [input] = frame.inputs;
  if (!hasFixedRows(input)) return cachingOfFrame(frame);
  const caching = cachingOfFrame(new Project(frame, [unchanged(name)], 0), isByBlock);
  const { type } = bindColumn(name, frame.schema);
  return {
    ...caching,
    widen: (blocks) =>
      taskLayer({ name: "astype", size: blocks.size, inputs: [blocks], operation: WIDEN_RESULTS, params: type }),
    read: (blocks) => new Zip(input, caching.read(blocks) as FrameExpr, true),
  };
}

/** Whether each partition has the same rows in every computation, whichever columns it reads. */
export function hasFixedRows(frame: FrameExpr): boolean {
  const isFixed = (node: Expr): boolean => [Scan, Project, Filter, Zip].some((kind) => node instanceof kind);
  return inputsFirst<Expr>([firstWithSameRows(frame)]).every(isFixed);
}
