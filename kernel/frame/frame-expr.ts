import { inputsFirst, mapGraph } from "../graph/walk.ts";
import { Expr, type Pass, standingFor } from "../plan/expr.ts";
import { rebuilt } from "../plan/optimize.ts";
import type { Schema } from "../values/types.ts";
import { fieldNames } from "./schema.ts";

/** A lazy frame. Its layer has a `Stream<Batch>` for each partition. */
export abstract class FrameExpr extends Expr {
  declare readonly inputs: readonly FrameExpr[];

  abstract readonly schema: Schema;

  get npartitions(): number {
    return this.inputs[0].npartitions;
  }

  override get passes(): readonly Pass[] {
    return PASSES;
  }

  /** Whether it has the rows, partitions and fields of its first input as they are, and only adds columns. */
  get onlyAddsColumns(): boolean {
    return false;
  }

  /** The fields of the input at that position that the node needs in order to give the `wanted` ones of its own. */
  abstract needs(wanted: ReadonlySet<string>, input: number): Iterable<string>;

  /** The node with at least the `wanted` fields, on inputs that have at least what it `needs` for them. */
  abstract narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr;
}

const PASSES: readonly Pass[] = [pruneColumns];

/** Drops every column that no result depends on, down to the readers. A shared node keeps what any reader wants. */
function pruneColumns(roots: readonly Expr[]): Expr[] {
  const wanted = new Map<Expr, Set<string>>();
  const want = (node: Expr, names?: Iterable<string>): void => {
    if (!(node instanceof FrameExpr)) return;
    const set = wanted.get(node) ?? new Set();
    for (const name of names ?? fieldNames(node.schema)) set.add(name);
    wanted.set(node, set);
  };
  for (const root of roots) want(root);
  for (const node of inputsFirst(roots).reverse()) {
    for (const [at, input] of node.inputs.entries()) {
      want(input, node instanceof FrameExpr ? node.needs(wanted.get(node) as Set<string>, at) : undefined);
    }
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (!(node instanceof FrameExpr)) return rebuilt(node, inputs);
    return standingFor(node, () => node.narrowed(inputs as FrameExpr[], wanted.get(node) as Set<string>));
  });
}
