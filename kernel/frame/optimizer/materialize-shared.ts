import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { memoryLimit } from "../../memory/budget.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../plan/aggregate.ts";
import type { FrameExpr } from "../plan/frame-expr.ts";
import { Materialize } from "../plan/materialize.ts";
import { isRowWise, isUnaligned } from "./kinds.ts";

/** Joins run in several stages, each of which would compute a shared join or group-by again. A small one is kept. */
export function materializeShared(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots);
  if (!nodes.some(isUnaligned)) return roots;
  const readers = countReaders(roots);
  const costly = new Set<Expr>();
  for (const node of nodes) {
    const followsOne = isRowWise(node) && costly.has(node.inputs[0]) && readers.get(node.inputs[0]) === 1;
    if (followsOne || isUnaligned(node) || node instanceof Aggregate) costly.add(node);
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const same = rebuilt(node, inputs) as FrameExpr;
    if (readers.get(node) === 1 || !costly.has(node)) return same;
    const isSmall = (same.estimate?.bytes ?? Infinity) <= memoryLimit() / 16;
    return isSmall ? standingFor(node, () => new Materialize(same)) : same;
  });
}
