import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import type { SortOrder } from "../exec/sort/keys.ts";
import { Sort } from "../exec/sort/sort.ts";
import { Top } from "../exec/sort/top.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { Broadcast } from "../plan/broadcast.ts";
import type { FrameExpr } from "../plan/frame-expr.ts";
import { fieldNames } from "../plan/schema.ts";
import { isRowWise, isUnaligned } from "./kinds.ts";

/**
 * A group-by need not sort its groups for a join or another group-by that takes rows in any order. Before a sort their
 * order only breaks ties, which the sort can do itself, by the keys.
 */
export function dropGroupSorts(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots).reverse();
  if (!nodes.some(sortsGroups)) return roots;
  const readers = countReaders(roots);
  /** How many of a node's readers take its rows in any order. */
  const indifferent = new Map<Expr, number>();
  const isFree = (node: Expr): boolean => indifferent.get(node) === readers.get(node);
  const longerOrders = new Map<Expr, SortOrder>();
  for (const node of nodes) {
    const order = node instanceof Sort || node instanceof Top ? withTiesBroken(node, readers) : undefined;
    if (order) longerOrders.set(node, order);
    for (const [at, input] of node.inputs.entries()) {
      const takesAny =
        order !== undefined ||
        (passesOrder(node) && isFree(node)) ||
        (isUnaligned(node) && !node.needsOrder(at, node.mode.isOrdered === true)) ||
        (node instanceof Aggregate && !node.needsOrder(at, false));
      if (takesAny) indifferent.set(input, (indifferent.get(input) ?? 0) + 1);
    }
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) =>
    standingFor(node, () => {
      const [input, order] = [inputs[0] as FrameExpr, longerOrders.get(node)];
      if (order) return node instanceof Top ? new Top(input, order, node.count) : new Sort(input, order);
      if (!sortsGroups(node) || !isFree(node)) return rebuilt(node, inputs);
      return new Aggregate(input, { ...node.grouping, sort: false }, node.outputs, node.isWhole);
    }),
  );
}

function sortsGroups(node: Expr): node is Aggregate {
  return node instanceof Aggregate && node.grouping.sort && node.grouping.keys.length > 0;
}

function passesOrder(node: Expr): boolean {
  return isRowWise(node) || node instanceof Broadcast;
}

/** The sort's order and then the keys, if its rows are sorted groups that still have those. */
function withTiesBroken({ order, inputs: [input] }: Sort | Top, readers: Map<Expr, number>): SortOrder | undefined {
  /** By what a field is called in `node`: what it is called in the sort. */
  let names = new Map(fieldNames(input.schema).map((name): [string | undefined, string] => [name, name]));
  let node = input;
  for (; passesOrder(node) && readers.get(node) === 1; [node] = node.inputs)
    names = new Map([...names].map(([own, name]) => [own === undefined ? own : node.passesFilter(own, 0), name]));
  if (!sortsGroups(node) || readers.get(node) !== 1 || !node.grouping.keys.every((key) => names.has(key)))
    return undefined;
  const by = [...new Set([...order.by, ...node.grouping.keys.map((key) => names.get(key) as string)])];
  return { by, ascending: by.map((name) => order.ascending[order.by.indexOf(name)] ?? true) };
}
