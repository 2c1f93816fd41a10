import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import type { Expr } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Concat } from "../plan/concat.ts";

/** A frame that was concatenated in a loop becomes one node, so that each partition is passed on once. */
export function flattenConcats(roots: readonly Expr[]): readonly Expr[] {
  const readers = countReaders(roots);
  const absorbed = new Set<Expr>();
  for (const node of inputsFirst(roots)) {
    if (!(node instanceof Concat)) continue;
    for (const input of node.inputs)
      if (input instanceof Concat && input.isEven && readers.get(input) === 1) absorbed.add(input);
  }
  if (absorbed.size === 0) return roots;
  // An absorbed node becomes the list of its inputs, which its one reader extends in place.
  const lists = mapGraph<Expr, Expr[]>(roots, (node, [first = [], ...others]) => {
    const inputs = absorbed.has(node.inputs[0]) ? first : [...first];
    for (const list of others) for (const input of list) inputs.push(input);
    return absorbed.has(node) ? inputs : [rebuilt(node, inputs, inputs.length !== node.inputs.length)];
  });
  return lists.flat();
}
