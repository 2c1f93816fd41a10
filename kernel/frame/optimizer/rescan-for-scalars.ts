import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import type { Expr } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { Broadcast } from "../plan/broadcast.ts";
import { Filter } from "../plan/filter.ts";
import { Project } from "../plan/project.ts";
import { Scan } from "../plan/scan.ts";

/**
 * In `df.filter(col("x").gt(df.col("x").mean()))`, a shared source would be held whole until the mean is known. So the
 * reduction reads the source by itself, and only the columns that it needs.
 */
export function rescanForScalars(roots: readonly Expr[]): readonly Expr[] {
  const operands = new Set<Expr>();
  for (const node of inputsFirst(roots).reverse()) {
    if (node instanceof Broadcast) operands.add(node.inputs[1]);
    if (operands.has(node) && (node instanceof Project || node instanceof Broadcast)) operands.add(node.inputs[0]);
  }
  if (operands.size === 0) return roots;
  const readers = countReaders(roots);
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (!(node instanceof Aggregate) || !operands.has(node)) return rebuilt(node, inputs);
    const chain = [node.inputs[0] as Expr];
    for (const step of chain) if (step instanceof Project || step instanceof Filter) chain.push(step.inputs[0]);
    if (!(chain.at(-1) instanceof Scan) || chain.every((step) => readers.get(step) === 1)) return rebuilt(node, inputs);
    return rebuilt(
      node,
      chain.reduceRight<Expr[]>((below, step) => [rebuilt(step, below, true)], []),
    );
  });
}
