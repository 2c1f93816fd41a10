import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { Broadcast } from "../plan/broadcast.ts";
import { Concat } from "../plan/concat.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { FindDivisions } from "../plan/index/find-divisions.ts";
import { MapRows } from "../plan/map-rows.ts";
import { Materialize } from "../plan/materialize.ts";
import { Rebatch } from "../plan/rebatch.ts";
import { Scan } from "../plan/scan.ts";
import { isRowWise, isUnaligned } from "./kinds.ts";

/**
 * Where nothing cares where partitions end, group-bys choose. Each of their tasks builds a table that must then be
 * combined, so a source gives a task several partitions. And many groups stay in the partitions that combined them.
 * @param wantsFewTasks Whether the roots' own reader does.
 */
export function coalescePartitions(roots: readonly Expr[], wantsFewTasks = false): readonly Expr[] {
  const readers = countReaders(roots);
  const nodes = inputsFirst(roots).reverse();
  /** The nodes whose readers all agree, given those that do so by themselves. Others agree if their own readers do. */
  const agreed = (byRoots: boolean, agrees: (node: Expr) => boolean, passes: (node: Expr) => boolean): Set<Expr> => {
    const votes = new Map<Expr, number>(byRoots ? roots.map((root) => [root, 1]) : []);
    const found = new Set<Expr>();
    for (const node of nodes) {
      const needed = node instanceof Materialize ? readers.get(node) : 1;
      if (votes.get(node) === needed && readers.get(node) === needed) found.add(node);
      if (!agrees(node) && !(found.has(node) && passes(node))) continue;
      for (const input of node instanceof Broadcast ? [node.inputs[0]] : node.inputs)
        votes.set(input, (votes.get(input) ?? 0) + 1);
    }
    return found;
  };
  const keepsPartitions = (node: Expr): boolean =>
    isRowWise(node) || [MapRows, Rebatch, FindDivisions, Materialize].some((kind) => node instanceof kind);
  const lengthened = agreed(
    wantsFewTasks,
    (node) => node instanceof FrameExpr && node.wantsFewTasks,
    (node) => keepsPartitions(node) || isUnaligned(node) || node instanceof Concat || node instanceof Broadcast,
  );
  const unseen = agreed(true, (node) => node instanceof Aggregate || isUnaligned(node), keepsPartitions);
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (node instanceof Aggregate && unseen.has(node))
      return standingFor(node, () => new Aggregate(inputs[0] as FrameExpr, node.grouping, node.outputs, false));
    const same = rebuilt(node, inputs);
    return standingFor(node, () => {
      if (same instanceof Scan && lengthened.has(node))
        return new Scan(same.source, same.picked, true, same.conditions);
      return isUnaligned(same) && lengthened.has(node) ? same.loosened() : same;
    });
  });
}
