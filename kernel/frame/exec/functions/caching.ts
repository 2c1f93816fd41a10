// How the results of a function that is not repeatable are cached, for frames.
import type { Layer } from "../../../graph/layer.ts";
import { inputsFirst } from "../../../graph/walk.ts";
import type { Caching } from "../../../plan/cache.ts";
import type { Expr } from "../../../plan/expr.ts";
import { typeName } from "../../../values/types.ts";
import { Filter } from "../../plan/filter.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { InOrder } from "../../plan/in-order.ts";
import { sourceOfBlocks } from "../../plan/memory-source.ts";
import { Partitions } from "../../plan/partitions.ts";
import { Project, unchanged } from "../../plan/project.ts";
import { Scan } from "../../plan/scan.ts";
import { firstWithSameRows, Zip } from "../../plan/zip.ts";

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
