// Rewrites a plan: rebuilds what rests on a guess, merges equal nodes, then applies each kind of collection's passes.
import { citeOrigin } from "../base/origin.ts";
import { inputsFirst, mapGraph } from "../graph/walk.ts";
import { type Expr, type Pass, type Rules, standingFor } from "./expr.ts";

/** The node on other inputs, or the node itself if they are its own. An error cites the line that built it. */
export function rebuilt(node: Expr, inputs: readonly Expr[], isStale = false): Expr {
  if (!isStale && inputs.every((input, at) => input === node.inputs[at])) return node;
  try {
    return standingFor(node, () => node.withInputs(inputs));
  } catch (error) {
    throw citeOrigin(error, node.origin);
  }
}

/** Brings every schema up to what the guesses know now. */
export function refresh(roots: readonly Expr[]): readonly Expr[] {
  if (inputsFirst(roots).every((node) => !node.guess)) return roots;
  const fresh = new Map<Expr, Expr>();
  const freshOf = (node: Expr): Expr => fresh.get(node) ?? node;
  // The nodes that a recipe made are passed over, since they may not fit the new types.
  for (const node of inputsFirst(roots, (each) => (each.recipe ?? each).inputs)) {
    const maker = node.recipe ?? node;
    fresh.set(node, rebuilt(maker, maker.inputs.map(freshOf), maker !== node || node.guess !== undefined));
  }
  return roots.map(freshOf);
}

export function optimize(roots: readonly Expr[], rules?: Rules): readonly Expr[] {
  const nodes = inputsFirst(roots);
  const passes = new Set<Pass>();
  for (const node of nodes) {
    for (const pass of rules?.(node) ?? []) passes.add(pass);
    for (const pass of node.passes) passes.add(pass);
  }
  let plan = nodes.some((node) => node.token !== undefined) ? mergeEqual(roots) : roots;
  for (const pass of passes) plan = pass(plan);
  return plan;
}

/** Makes one node of those that compute the same blocks. */
function mergeEqual(roots: readonly Expr[]): Expr[] {
  const ids = new Map<unknown, number>();
  const idOf = (thing: unknown): number => ids.get(thing) ?? ids.set(thing, ids.size).size - 1;
  const known = new Map<string, Expr>();
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const { token } = node;
    if (token === undefined) return rebuilt(node, inputs);
    const key = `${idOf(node.constructor)}(${inputs.map(idOf).join()})${token}`;
    if (!known.has(key)) known.set(key, rebuilt(node, inputs));
    return known.get(key) as Expr;
  });
}
