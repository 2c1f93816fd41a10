import { input } from "../../compute/elementwise/ir.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Expr, Pass } from "../../plan/expr.ts";
import { checkShape } from "../../values/shape.ts";
import { EVALUATE } from "../tiling/evaluate.ts";
import { type Expression, nameOf, placeTasks, tokenOf } from "../tiling/expression.ts";
import { isIdentity, type View } from "../tiling/view.ts";
import { blockLimits } from "./block.ts";
import { areSameChunks, type Chunks, shapeOf } from "./chunks.ts";
import { ArrayExpr, ofSameTypes } from "./expr.ts";
import { fuseExpressions } from "./fuse-expressions.ts";
import { ARRAY_PASSES } from "./passes.ts";

/** A source is worked out again by each of its readers, so a longer chain does not become one. */
const LONGEST_SOURCE = 64;

/** An array that an expression gives: a generated source, an element-wise operation, or after fusion a chain of them. */
export class Blockwise extends ArrayExpr {
  readonly name: string;
  /** Whether nothing is read to work it out. */
  readonly #isGenerated: boolean;

  constructor(
    readonly expression: Expression,
    readonly arrays: readonly ArrayExpr[],
    chunks: Chunks,
  ) {
    super(arrays, chunks, expression.node.type);
    this.name = nameOf(expression.names);
    this.#isGenerated = arrays.every((array) => array instanceof Blockwise && array.#isGenerated);
  }

  override get token(): string {
    const hasOwnChunks = this.arrays.length === 0 || this.expression.views;
    return [tokenOf(this.expression), ...(hasOwnChunks ? this.chunks.map((axis) => axis.token) : [])].join(";");
  }

  override get passes(): readonly Pass[] {
    return ARRAY_PASSES;
  }

  override recut(chunks: Chunks): Blockwise | undefined {
    if (!this.#isGenerated) return undefined;
    const [{ expression, arrays }] = fuseExpressions([this]) as Blockwise[];
    return arrays.length === 0 && expression.names.length <= LONGEST_SOURCE
      ? new Blockwise(expression, [], chunks)
      : undefined;
  }

  withExpression(expression: Expression, arrays: readonly ArrayExpr[]): Blockwise {
    return new Blockwise(expression, arrays, this.chunks);
  }

  withInputs(inputs: readonly Expr[]): Blockwise {
    return this.withExpression(this.expression, ofSameTypes(this.arrays, inputs));
  }

  lower(inputs: readonly Layer[]): Layer {
    const { expression, ...tasks } = placeTasks(this.expression, this.chunks, this.arrays, inputs);
    return taskLayer({ ...tasks, name: this.name, operation: EVALUATE, params: expression, ...blockLimits(this) });
  }
}

/** @param chunks Each lies within one of the array's blocks. */
export function viewOfSized(name: string, array: ArrayExpr, view: View, chunks: Chunks): ArrayExpr {
  const { dtype, shape } = array;
  checkShape("shape", shapeOf(chunks));
  if (areSameChunks(chunks, array.chunks) && isIdentity(view, shape)) return array;
  return new Blockwise({ node: input(0, dtype), leaves: [0], views: [view], names: [name] }, [array], chunks);
}
