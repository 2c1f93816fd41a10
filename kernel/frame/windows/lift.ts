import type { FrameColumn } from "../align.ts";
import { call, column, type Formula, formulaText } from "../formula/formula.ts";
import type { WindowSpec } from "./specs.ts";
import { Window } from "./window.ts";

/** Gives each window in a formula a node and a hidden column, so that what is left depends on one row at a time. */
export function liftWindows({ frame, formula }: FrameColumn, newName: () => string): FrameColumn {
  const names = new Map<string, string>();
  const lift = (node: Formula): Formula => {
    if (node.kind !== "call") return node;
    const args = node.args.map(lift);
    const lifted = args.every((arg, at) => arg === node.args[at]) ? node : call(node.name, args, node.option);
    if (node.name !== "window") return lifted;
    const text = formulaText(lifted);
    if (!names.has(text)) {
      names.set(text, newName());
      frame = new Window(frame, names.get(text) as string, node.option as WindowSpec, args);
    }
    return column(names.get(text) as string);
  };
  const rowWise = lift(formula);
  return { frame, formula: rowWise };
}
