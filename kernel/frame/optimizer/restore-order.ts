import { inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";

/** What a frame's node says about the order of rows. */
export interface RowOrder {
  readonly seesPartitions: boolean;
  needsOrder(input: number, isWanted: boolean): boolean;
  inOrder(isSeen: boolean): Expr;
}

const hasRows = (node: Expr): node is Expr & RowOrder => "inOrder" in node;

/** The nodes whose rows must come in pandas' order. */
export function orderedNodes(roots: readonly Expr[]): Set<Expr> {
  const ordered = new Set<Expr>();
  for (const node of inputsFirst(roots).reverse()) {
    if (!hasRows(node)) continue;
    for (const [at, input] of node.inputs.entries()) if (node.needsOrder(at, ordered.has(node))) ordered.add(input);
  }
  return ordered;
}

/** A join, shuffle or unsorted group-by pays for pandas' order only where a later step depends on it. */
export function restoreOrder(roots: readonly Expr[]): Expr[] {
  const [ordered, seen] = [orderedNodes(roots), new Set<Expr>()];
  for (const node of inputsFirst(roots).reverse()) {
    if (!hasRows(node) || node.seesPartitions || seen.has(node)) node.inputs.forEach((input) => seen.add(input));
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const same = rebuilt(node, inputs);
    return ordered.has(node) && hasRows(same) ? standingFor(node, () => same.inOrder(seen.has(node))) : same;
  });
}
