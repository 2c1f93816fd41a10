import type { Fold } from "../../compute/tiling/reduce.ts";
import { inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../reduce/aggregate.ts";
import type { ArrayExpr } from "./expr.ts";

/** Makes one pass of those over the same array along the same axes. */
export function sharePasses(roots: readonly Expr[]): readonly Expr[] {
  const groups = new Map<Expr, Map<string, Fold[]>>();
  const foldsBeside = ({ inputs: [array], axes }: Aggregate): Fold[] => {
    const byAxes = groups.get(array) ?? new Map<string, Fold[]>();
    const folds = byAxes.get(axes.join()) ?? [];
    groups.set(array, byAxes.set(axes.join(), folds));
    return folds;
  };
  for (const node of inputsFirst(roots)) {
    if (!(node instanceof Aggregate)) continue;
    const folds = foldsBeside(node);
    const known = new Set(folds.map((fold) => node.positionOf(fold)));
    folds.push(...node.folds.filter((_, at) => !known.has(at)));
  }
  const shared = new Map<Fold[], Expr>();
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (!(node instanceof Aggregate)) return rebuilt(node, inputs);
    const folds = foldsBeside(node);
    if (!shared.has(folds))
      shared.set(
        folds,
        standingFor(node, () => node.withExpression(node.expression, inputs as ArrayExpr[], folds)),
      );
    return shared.get(folds) as Expr;
  });
}
