import { inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { fieldNames } from "../plan/schema.ts";

/** Drops every column that no result depends on, down to the readers. A shared node keeps what any reader wants. */
export function pruneColumns(roots: readonly Expr[]): Expr[] {
  const wanted = new Map<Expr, Set<string>>();
  const want = (node: Expr, names?: Iterable<string>): void => {
    if (!(node instanceof FrameExpr)) return;
    const set = wanted.get(node) ?? new Set();
    for (const name of names ?? fieldNames(node.schema)) set.add(name);
    wanted.set(node, set);
  };
  for (const root of roots) want(root);
  for (const node of inputsFirst(roots).reverse()) {
    for (const [at, input] of node.inputs.entries()) {
      want(input, node instanceof FrameExpr ? node.needs(wanted.get(node) as Set<string>, at) : undefined);
    }
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (!(node instanceof FrameExpr)) return rebuilt(node, inputs);
    return standingFor(node, () => node.narrowed(inputs as FrameExpr[], wanted.get(node) as Set<string>));
  });
}
