import { column, type Expression, expressionText, rewrite, rowWiseArgs } from "../../expr/expression.ts";
import type { FrameColumn } from "../../plan/frame-expr.ts";
import type { WindowSpec } from "./specs.ts";
import { Window } from "./window.ts";

export function isWindow(
  expression: Expression,
): expression is Expression & { readonly kind: "call"; readonly name: "window" } {
  return expression.kind === "call" && expression.name === "window";
}

/** Gives each window in an expression a node and a hidden column, so that what is left depends on one row at a time. */
export function liftWindows({ frame, expression }: FrameColumn, newName: () => string): FrameColumn {
  const names = new Map<string, string>();
  const lift = (node: Expression): Expression => {
    if (!isWindow(node)) return node;
    const text = expressionText(node);
    if (!names.has(text)) {
      names.set(text, newName());
      frame = new Window(frame, names.get(text) as string, node.option as WindowSpec, node.args);
    }
    return column(names.get(text) as string);
  };
  const rowWise = rewrite(expression, lift, rowWiseArgs);
  return { frame, expression: rowWise };
}
