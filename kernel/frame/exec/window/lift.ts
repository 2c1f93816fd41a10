import { column, type Formula, formulaText, rewrite, rowWiseArgs } from "../../expr/expression.ts";
import type { FrameColumn } from "../../plan/align.ts";
import type { WindowSpec } from "./specs.ts";
import { Window } from "./window.ts";

export function isWindow(formula: Formula): formula is Formula & { readonly kind: "call"; readonly name: "window" } {
  return formula.kind === "call" && formula.name === "window";
}

/** Gives each window in a formula a node and a hidden column, so that what is left depends on one row at a time. */
export function liftWindows({ frame, formula }: FrameColumn, newName: () => string): FrameColumn {
  const names = new Map<string, string>();
  const lift = (node: Formula): Formula => {
    if (!isWindow(node)) return node;
    const text = formulaText(node);
    if (!names.has(text)) {
      names.set(text, newName());
      frame = new Window(frame, names.get(text) as string, node.option as WindowSpec, node.args);
    }
    return column(names.get(text) as string);
  };
  const rowWise = rewrite(formula, lift, rowWiseArgs);
  return { frame, formula: rowWise };
}
