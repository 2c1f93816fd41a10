import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { Head } from "../plan/head.ts";

/** Takes the first rows as early as can be, so that the steps above see no others and a sort keeps only that many. */
export function pushLimits(roots: readonly Expr[]): readonly Expr[] {
  const readers = countReaders(roots);
  /** How many rows the one reader of a node wants. */
  const limits = new Map<Expr, number>();
  /** The nodes at which a limit ends, and that have no `Head` right above them. */
  const ends = new Set<Expr>();
  for (const node of inputsFirst(roots).reverse()) {
    const limit = Math.min(limits.get(node) ?? Infinity, node instanceof Head ? node.count : Infinity);
    if (limit === Infinity || !(node instanceof FrameExpr)) continue;
    for (const [at, input] of node.inputs.entries()) {
      if (readers.get(input) !== 1 || !(node instanceof Head || node.passesLimit(at))) continue;
      limits.set(input, limit);
      ends.delete(node);
      if (!(node instanceof Head) || limit < node.count) ends.add(input);
    }
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const [same, limit] = [rebuilt(node, inputs), limits.get(node)];
    if (limit === undefined || !(same instanceof FrameExpr)) return same;
    return standingFor(node, () => {
      const cheaper = same.limitedTo(limit) ?? same;
      return ends.has(node) ? new Head(cheaper, limit) : cheaper;
    });
  });
}
