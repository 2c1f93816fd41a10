// Writes each element-wise node into the formulas of its readers, so that its blocks never exist. A node with several
// readers is worked out again in each: that costs less than a trip through memory, and nothing has to be held while a
// reduction runs.
import { inputsFirst } from "../graph/walk.ts";
import { type Expr, standingFor } from "../plan/expr.ts";
import { rebuilt } from "../plan/optimize.ts";
import { typeGenerated } from "../simd/generators.ts";
import { input, substitute, type Term } from "../simd/term.ts";
import { sizeOf } from "../values/shape.ts";
import { type Chunks, shapeOf } from "./chunks.ts";
import { ArrayExpr } from "./expr.ts";
import type { Formula, Leaf } from "./formula.ts";

/** A node whose tasks evaluate a formula on each of the `chunks`. */
interface FormulaNode extends Expr {
  readonly formula: Formula;
  readonly arrays: readonly ArrayExpr[];
  readonly chunks: Chunks;
  withFormula(formula: Formula, arrays: readonly ArrayExpr[]): Expr;
}

interface Fused {
  readonly formula: Formula;
  readonly arrays: readonly ArrayExpr[];
}

/** A node is stored once its formula weighs more. That bounds repeated work, and the blocks that one task holds. */
const HEAVIEST = 256;

/** An operation weighs 1. */
const WEIGHT_OF_BLOCK = 16;

export function fuseFormulas(roots: readonly Expr[]): readonly Expr[] {
  const order = inputsFirst(roots);
  const stored = chooseStored(order, roots);

  const needed = new Set(roots);
  const fused = new Map<Expr, Fused>();
  for (const node of order.toReversed()) {
    if (!needed.has(node)) continue;
    if (hasFormula(node)) fused.set(node, inline(node, stored));
    for (const each of fused.get(node)?.arrays ?? node.inputs) needed.add(each);
  }

  const rewritten = new Map<Expr, Expr>();
  const lookUp = <Node extends Expr>(node: Node): Node => rewritten.get(node) as Node;
  const rewrite = (node: Expr): Expr => {
    if (!hasFormula(node)) return rebuilt(node, node.inputs.map(lookUp));
    const { formula, arrays } = fused.get(node) as Fused;
    return standingFor(node, () => node.withFormula(formula, arrays.map(lookUp)));
  };
  for (const node of order) if (needed.has(node)) rewritten.set(node, rewrite(node));
  return roots.map(lookUp);
}

function hasFormula(node: Expr): node is FormulaNode {
  return "withFormula" in node;
}

function isBroadcastIn(reader: FormulaNode, array: ArrayExpr): boolean {
  return array.size !== sizeOf(shapeOf(reader.chunks));
}

/** A source always is. An operand that is broadcast never is, since each of its values would be worked out many times. */
function isInlined(reader: FormulaNode, array: ArrayExpr, stored: ReadonlySet<Expr>): array is ArrayExpr & FormulaNode {
  return hasFormula(array) && (array.arrays.length === 0 || !(stored.has(array) || isBroadcastIn(reader, array)));
}

/** The results, whose blocks exist anyway, and the nodes at which long chains are cut. */
function chooseStored(order: readonly Expr[], roots: readonly Expr[]): Set<Expr> {
  const stored = new Set(roots);
  const weights = new Map<Expr, number>();
  for (const node of order) {
    if (!hasFormula(node) || !(node instanceof ArrayExpr)) continue;
    const weightOfBlock = (array: ArrayExpr): number => (isBroadcastIn(node, array) ? 1 : WEIGHT_OF_BLOCK);
    let weight = 1;
    for (const array of node.arrays)
      weight += isInlined(node, array, stored) ? (weights.get(array) as number) : weightOfBlock(array);
    if (weight > HEAVIEST) {
      // The sum counts a shared operand once for every path to it.
      const { formula, arrays } = inline(node, stored);
      weight = arrays.reduce((total, array) => total + weightOfBlock(array), formula.names.length);
      if (weight > HEAVIEST) stored.add(node);
    }
    weights.set(node, weight);
  }
  return stored;
}

function inline(root: FormulaNode, stored: ReadonlySet<Expr>): Fused {
  const leaves: Leaf[] = [];
  const arrays: ArrayExpr[] = [];
  const names: string[] = [];
  const terms = new Map<ArrayExpr, Term>();

  function termOf(array: ArrayExpr): Term {
    const term = terms.get(array) ?? (isInlined(root, array, stored) ? expand(array) : read(array));
    terms.set(array, term);
    return term;
  }

  function read(array: ArrayExpr): Term {
    return input(leaves.push(arrays.push(array) - 1) - 1, array.dtype);
  }

  function expand({ formula, arrays: operands }: FormulaNode): Term {
    const values = formula.leaves.map((leaf) =>
      typeof leaf === "number" ? termOf(operands[leaf]) : input(leaves.push(leaf) - 1, typeGenerated(leaf.generator)),
    );
    names.push(...formula.names);
    return substitute(formula.term, values);
  }

  return { formula: { term: expand(root), leaves, names }, arrays };
}
