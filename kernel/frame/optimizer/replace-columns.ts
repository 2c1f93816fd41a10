import { type Formula, rewrite } from "../expr/expression.ts";

export function replaceColumns(formula: Formula, replace: (name: string) => Formula): Formula {
  return rewrite(formula, (node) => (node.kind === "column" ? replace(node.name) : node));
}
