import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import type { Expr } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { Broadcast } from "../plan/broadcast.ts";
import { Scan } from "../plan/scan.ts";
import { isRowWise, isUnaligned } from "./kinds.ts";

/** Copies of longer chains could make a plan's size quadratic. */
const LONGEST_CHAIN = 64;

/**
 * A step that runs as a stage of its own reads a shared source again anyway, so it gets a scan of its own, with only its
 * own columns and conditions. Those are the sides of joins, the group-bys below them, and reductions that are operands: in
 * `df.filter(col("x").gt(df.col("x").mean()))`, a shared source would be held whole until the mean is known.
 */
export function rescanSources(roots: readonly Expr[]): readonly Expr[] {
  const early = new Set<Expr>();
  for (const node of inputsFirst(roots).reverse()) {
    if (isUnaligned(node)) node.inputs.forEach((input) => early.add(input));
    if (node instanceof Broadcast) early.add(node.inputs[1]);
    if (early.has(node) && (isRowWise(node) || node instanceof Broadcast)) early.add(node.inputs[0]);
  }
  if (early.size === 0) return roots;
  const readers = countReaders(roots);
  const ownCopy = (top: Expr): Expr | undefined => {
    const chain = [top];
    for (const step of chain) if (isRowWise(step) && chain.length < LONGEST_CHAIN) chain.push(step.inputs[0]);
    if (!(chain.at(-1) instanceof Scan) || chain.every((step) => readers.get(step) === 1)) return undefined;
    return chain.reduceRight<Expr[]>((below, step) => [rebuilt(step, below, true)], [])[0];
  };
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const isStage = isUnaligned(node) || (node instanceof Aggregate && early.has(node));
    return rebuilt(node, isStage ? inputs.map((input, at) => ownCopy(node.inputs[at]) ?? input) : inputs);
  });
}
