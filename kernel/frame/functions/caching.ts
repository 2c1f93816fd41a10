// How the results of a function that is not repeatable are cached, for frames.
import { inputsFirst } from "../../graph/walk.ts";
import type { Layer } from "../../graph/layer.ts";
import type { Caching } from "../../plan/cache.ts";
import type { Expr } from "../../plan/expr.ts";
import { typeName } from "../../values/types.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { sourceOfBlocks } from "../memory-source.ts";
import { Filter } from "../nodes/filter.ts";
import { InOrder } from "../nodes/in-order.ts";
import { Partitions } from "../nodes/partitions.ts";
import { Project, unchanged } from "../nodes/project.ts";
import { Scan } from "../nodes/scan.ts";
import { firstWithSameRows, Zip } from "../nodes/zip.ts";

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
  return { ...caching, read: (blocks) => new Zip(input, caching.read(blocks) as FrameExpr, true) };
}

/** Whether each partition has the same rows in every computation, whichever columns it reads. */
export function hasFixedRows(frame: FrameExpr): boolean {
  const isFixed = (node: Expr): boolean => [Scan, Project, Filter, Zip].some((kind) => node instanceof kind);
  return inputsFirst<Expr>([firstWithSameRows(frame)]).every(isFixed);
}
