import { formatCount } from "../base/sizes.ts";
import type { SummaryView } from "../base/views.ts";
import { inputsFirst } from "../graph/walk.ts";
import { Assemble } from "../plan/assemble.ts";
import type { Expr } from "../plan/expr.ts";
import { Call, GetItem } from "./nodes.ts";

/** The tasks of arrays and frames are left uncounted, since they are known only once those are planned. */
export function summarize(expr: Expr): SummaryView {
  const nodes = inputsFirst([expr]);
  const tasks = formatCount(nodes.filter((node) => node instanceof Call || node instanceof GetItem).length);
  const hasCollections = nodes.some((node) => node instanceof Assemble);
  return {
    kind: "summary",
    title: "Delayed",
    facts: [
      ["name", expr.name],
      ["tasks", hasCollections ? `${tasks}, and those of its collections` : tasks],
    ],
  };
}
