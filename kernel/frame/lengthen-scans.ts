import { countReaders, inputsFirst, mapGraph } from "../graph/walk.ts";
import { type Expr, standingFor } from "../plan/expr.ts";
import { rebuilt } from "../plan/optimize.ts";
import { Filter } from "./nodes/filter.ts";
import { MapRows } from "./nodes/map-rows.ts";
import { Project } from "./nodes/project.ts";
import { Scan } from "./nodes/scan.ts";

/**
 * Each task of a group-by builds a table of the groups, and each table must then be merged. So a source that only a
 * group-by reads, row by row, gives each task several partitions.
 */
export function lengthenScans(roots: readonly Expr[], isGroupBy: (node: Expr) => boolean): Expr[] {
  const readers = countReaders(roots);
  const lengthened = new Set<Expr>();
  for (const groupBy of inputsFirst(roots).filter(isGroupBy)) {
    let [node] = groupBy.inputs;
    const isRowWise = (): boolean => node instanceof Project || node instanceof Filter || node instanceof MapRows;
    while (readers.get(node) === 1 && isRowWise()) [node] = node.inputs;
    if (readers.get(node) === 1) lengthened.add(node);
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) =>
    node instanceof Scan && lengthened.has(node)
      ? standingFor(node, () => new Scan(node.source, node.picked, true, node.conditions))
      : rebuilt(node, inputs),
  );
}
