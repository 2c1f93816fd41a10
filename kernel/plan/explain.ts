import { countReaders } from "../graph/walk.ts";
import type { Expr, Rules } from "./expr.ts";
import { optimize, refresh } from "./optimize.ts";

const MOST_LINES = 500;

interface Shown {
  readonly expr: Expr;
  inputs: readonly Shown[];
}

/** The optimized plan as an indented tree, results first. A node that is read twice is numbered and written once. */
export function explain(roots: readonly Expr[], rules: Rules): string {
  const plan = expectedSteps(optimize(refresh(roots), rules));
  const readers = countReaders(plan);
  const numbers = new Map<Shown, number>();
  const lines: string[] = [];
  const pending = plan.map((node) => ({ node, depth: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (lines.length === MOST_LINES) return `${lines.join("\n")}\n… of ${readers.size} steps in all`;
    const { node, depth } = next;
    const indent = "  ".repeat(depth);
    if (numbers.has(node)) {
      lines.push(`${indent}#${numbers.get(node)} again`);
      continue;
    }
    if ((readers.get(node) as number) > 1) numbers.set(node, numbers.size + 1);
    const words = [numbers.has(node) ? `#${numbers.size}` : "", node.expr.name, node.expr.describe()];
    lines.push(indent + words.filter(Boolean).join(" "));
    for (const input of node.inputs.toReversed()) pending.push({ node: input, depth: depth + 1 });
  }
  return lines.join("\n");
}

/** The plan in which each node that plans its own steps gives way to those that it expects. */
function expectedSteps(roots: readonly Expr[]): Shown[] {
  const shown = new Map<Expr, Shown>();
  const unfinished: Shown[] = [];
  const show = (node: Expr): Shown => {
    let found = shown.get(node);
    if (found) return found;
    if (node.expected) found = show(node.expected());
    else unfinished.push((found = { expr: node, inputs: [] }));
    shown.set(node, found);
    return found;
  };
  const tops = roots.map(show);
  for (const step of unfinished) step.inputs = step.expr.inputs.map(show);
  return tops;
}
