// Writes each element-wise node into the expressions of its readers, so that its blocks never exist. A node with several
// readers is worked out again in each: that costs less than a trip through memory, and nothing has to be held while a
// reduction runs.
import { typeGenerated } from "../../compute/elementwise/generators.ts";
import { input, type IrNode, substitute } from "../../compute/elementwise/ir.ts";
import { inputsFirst } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { type Expression, type Leaf, viewsOf } from "../tiling/expression.ts";
import { broadcastView, compose, repeatsValues, type View } from "../tiling/view.ts";
import { type Chunks, shapeOf } from "./chunks.ts";
import { ArrayExpr } from "./expr.ts";

/** A node whose tasks evaluate an expression on each of the `chunks`. */
export interface ExpressionNode extends Expr {
  readonly expression: Expression;
  readonly arrays: readonly ArrayExpr[];
  readonly chunks: Chunks;
  withExpression(expression: Expression, arrays: readonly ArrayExpr[]): Expr;
}

interface Fused {
  readonly expression: Expression;
  readonly arrays: readonly ArrayExpr[];
}

/** A node is stored once its expression costs more. That bounds repeated work, and the blocks that one task holds. */
const MOST_COST = 256;

/** An operation costs 1. */
const COST_OF_BLOCK = 16;

export function fuseExpressions(roots: readonly Expr[]): readonly Expr[] {
  const order = inputsFirst(roots);
  const stored = chooseStored(order, roots);

  const needed = new Set(roots);
  const fused = new Map<Expr, Fused>();
  for (const node of order.toReversed()) {
    if (!needed.has(node)) continue;
    if (hasExpression(node)) fused.set(node, inline(node, stored));
    for (const each of fused.get(node)?.arrays ?? node.inputs) needed.add(each);
  }

  const rewritten = new Map<Expr, Expr>();
  const lookUp = <Node extends Expr>(node: Node): Node => rewritten.get(node) as Node;
  const rewrite = (node: Expr): Expr => {
    if (!hasExpression(node)) return rebuilt(node, node.inputs.map(lookUp));
    const { expression, arrays } = fused.get(node) as Fused;
    return standingFor(node, () => node.withExpression(expression, arrays.map(lookUp)));
  };
  for (const node of order) if (needed.has(node)) rewritten.set(node, rewrite(node));
  return roots.map(lookUp);
}

export function hasExpression(node: Expr): node is ExpressionNode {
  return "withExpression" in node;
}

/** A source always is. An operand that is broadcast never is, since each of its values would be worked out many times. */
function isInlined(
  array: ArrayExpr,
  isBroadcast: boolean,
  stored: ReadonlySet<Expr>,
): array is ArrayExpr & ExpressionNode {
  return hasExpression(array) && (array.arrays.length === 0 || !(stored.has(array) || isBroadcast));
}

/** The results, whose blocks exist anyway, and the nodes at which long chains are cut. */
function chooseStored(order: readonly Expr[], roots: readonly Expr[]): Set<Expr> {
  const stored = new Set(roots);
  const costs = new Map<Expr, number>();
  for (const node of order) {
    if (!hasExpression(node) || !(node instanceof ArrayExpr)) continue;
    const isBroadcast = (array: ArrayExpr): boolean => array.size < node.size;
    const costOfBlock = (array: ArrayExpr): number => (isBroadcast(array) ? 1 : COST_OF_BLOCK);
    let cost = 1;
    for (const array of node.arrays)
      cost += isInlined(array, isBroadcast(array), stored) ? (costs.get(array) as number) : costOfBlock(array);
    if (cost > MOST_COST) {
      // The sum counts a shared operand once for every path to it.
      const { expression, arrays } = inline(node, stored);
      cost = arrays.reduce((total, array) => total + costOfBlock(array), expression.names.length);
      if (cost > MOST_COST) stored.add(node);
    }
    costs.set(node, cost);
  }
  return stored;
}

function inline(root: ExpressionNode, stored: ReadonlySet<Expr>): Fused {
  const leaves: Leaf[] = [];
  const arrays: ArrayExpr[] = [];
  const names: string[] = [];
  const views: View[] = [];
  const shape = shapeOf(root.chunks);
  const nodes = new Map<ArrayExpr, Map<string, IrNode>>();

  function nodeOf(array: ArrayExpr, view: View): IrNode {
    const byView = nodes.get(array) ?? new Map<string, IrNode>();
    const key = JSON.stringify(view);
    if (!byView.has(key)) {
      const node = isInlined(array, repeatsValues(view, shape), stored)
        ? expand(array, view)
        : addLeaf(arrays.push(array) - 1, view, array.dtype);
      nodes.set(array, byView.set(key, node));
    }
    return byView.get(key) as IrNode;
  }

  function addLeaf(leaf: Leaf, view: View, type: NumericType): IrNode {
    views.push(view);
    return input(leaves.push(leaf) - 1, type);
  }

  function expand({ expression, arrays: operands, chunks }: ExpressionNode, near: View): IrNode {
    const values = viewsOf(expression, operands, chunks.length).map((far, at) => {
      const [leaf, view] = [expression.leaves[at], compose(near, far)];
      return typeof leaf === "number"
        ? nodeOf(operands[leaf], view)
        : addLeaf(leaf, view, typeGenerated(leaf.generator));
    });
    names.push(...expression.names);
    return substitute(expression.node, values);
  }

  const node = expand(root, broadcastView(shape, shape.length));
  return { expression: { node, leaves, views, names }, arrays };
}
