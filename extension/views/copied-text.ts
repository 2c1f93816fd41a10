import { delimited } from "../../kernel/base/tables.ts";
import type { Cell, View } from "../../kernel/base/views.ts";

/** What Copy Cell Output takes, in the form that spreadsheets paste. */
export function copiedText(view: View): string {
  return view.kind === "text" ? view.text : delimited(rowsOf(view), "\t");
}

function rowsOf(view: Exclude<View, { kind: "text" }>): readonly (readonly Cell[])[] {
  switch (view.kind) {
    case "table":
      return [view.columns.map(({ name }) => name || null), ...view.rows];
    case "summary":
      return [[view.title], ...view.facts, ...(view.columns ?? []).map(({ name, type }) => [name, type])];
    case "graph":
      return view.nodes.map(({ name, detail, origin }) => [name, detail || null, origin ?? null]);
    case "timeline":
      return [
        ["operation", "tasks", "ms"],
        ...view.operations.map(({ name, count, time }) => [name, `${count}`, `${time}`]),
      ];
    case "plot":
      return [
        [view.x.label, view.y.label, view.legend ?? null],
        ...view.points.map(({ x, y, color }) => [`${x}`, `${y}`, color?.toString() ?? null]),
      ];
  }
}
