import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { Filter } from "../plan/filter.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { FindDivisions } from "../plan/index/find-divisions.ts";
import { MapRows } from "../plan/map-rows.ts";
import { Project } from "../plan/project.ts";
import { Rebatch } from "../plan/rebatch.ts";
import { Scan } from "../plan/scan.ts";

/**
 * Where nothing cares where partitions end, group-bys choose. Each of their tasks builds a table that must then be
 * combined, so a source gives a task several partitions. And many groups stay in the partitions that combined them.
 */
export function coalescePartitions(roots: readonly Expr[]): readonly Expr[] {
  const readers = countReaders(roots);
  const isRowWise = (node: Expr): boolean =>
    [Project, Filter, MapRows, Rebatch, FindDivisions].some((kind) => node instanceof kind);
  /** Where the rows come from, if nothing else reads them on the way. */
  const onlySource = (top: Expr): Expr | undefined => {
    let node = top;
    while (readers.get(node) === 1 && isRowWise(node)) [node] = node.inputs;
    return readers.get(node) === 1 ? node : undefined;
  };
  const nodes = inputsFirst(roots);
  const aggregates = nodes.filter((node) => node instanceof Aggregate);
  const builders = nodes.filter((node) => node instanceof FrameExpr && node.wantsFewTasks);
  if (aggregates.length + builders.length === 0) return roots;
  const lengthened = new Set(builders.map((node) => onlySource(node.inputs[0])));
  const unseen = new Set([...roots, ...aggregates.map((node) => node.inputs[0])].map(onlySource));
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const same = rebuilt(node, inputs);
    return standingFor(node, () => {
      if (same instanceof Scan && lengthened.has(node))
        return new Scan(same.source, same.picked, true, same.conditions);
      if (!(same instanceof Aggregate && unseen.has(node))) return same;
      return new Aggregate(same.inputs[0], same.grouping, same.outputs, false);
    });
  });
}
