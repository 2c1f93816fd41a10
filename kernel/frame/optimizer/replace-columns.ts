import { type Expression, rewrite } from "../expr/expression.ts";

export function replaceColumns(expression: Expression, replace: (name: string) => Expression): Expression {
  return rewrite(expression, (node) => (node.kind === "column" ? replace(node.name) : node));
}
