import { countReaders, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import type { Expression, NamedExpression } from "../expr/expression.ts";
import { Project } from "../plan/project.ts";
import { replaceColumns } from "./replace-columns.ts";

/** Larger expressions gain nothing more from running in one tile program. */
const MOST_NODES = 200;

/** Makes one projection of two, so that the columns between them stay in tiles and are never written. */
export function mergeProjections(roots: readonly Expr[]): Expr[] {
  const readers = countReaders(roots);
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const [inner] = inputs;
    const isChain = node instanceof Project && inner instanceof Project && readers.get(node.inputs[0]) === 1;
    const outputs = isChain ? merged(node, inner) : undefined;
    if (!isChain || !outputs) return rebuilt(node, inputs);
    return standingFor(node, () => new Project(inner.inputs[0], outputs, node.schema.indexLevels));
  });
}

/** Nothing may be computed twice. A literal may not become an operand, since it would then adapt to the other's type. */
function merged(outer: Project, inner: Project): NamedExpression[] | undefined {
  const used = new Set<string>();
  let isSound = true;
  const outputs = outer.outputs.map(([name, whole]): NamedExpression => {
    let added = 0;
    const expression = replaceColumns(whole, (read): Expression => {
      const source = inner.expressionOf(read);
      if (source.kind === "literal" ? whole.kind !== "column" : source.kind !== "column" && used.has(read))
        isSound = false;
      used.add(read);
      added += source.size - 1;
      return source;
    });
    // One node of a column may be the operand of several others.
    if (expression.size > whole.size + added || whole.size === Infinity) isSound = false;
    if (expression.size > MOST_NODES && expression.size > whole.size) isSound = false;
    return [name, expression];
  });
  return isSound ? outputs : undefined;
}
