import type { Eventually } from "../base/eventually.ts";
import type { Layer } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";
import { type Caching, ResultCache } from "../plan/cache.ts";
import { Expr } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";

/** @param exprs The inputs as they are computed, with their final schemas. */
type Lowering = (inputs: readonly Layer[], stage: Stage, exprs: readonly Expr[]) => Eventually<Layer>;

/** A bag has no schema to check and nothing to optimize but fusion, so one kind of node serves every operation. */
export class BagExpr extends Expr {
  constructor(
    readonly name: string,
    inputs: readonly Expr[],
    readonly npartitions: number,
    private readonly lowering: Lowering,
    private readonly results?: ResultCache,
  ) {
    super(inputs);
  }

  override get cache(): ResultCache | undefined {
    return this.results;
  }

  withInputs(inputs: readonly Expr[]): BagExpr {
    return new BagExpr(this.name, inputs, this.npartitions, this.lowering, this.results);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    return this.lowering(inputs, stage, this.inputs);
  }
}

export function bagOfBlocks(blocks: Layer): BagExpr {
  return new BagExpr("persisted", [], blocks.size, () => blocks);
}

/** A step on a bag that calls the functions among `user`. */
export function calling(
  user: readonly unknown[],
  name: string,
  bag: BagExpr,
  size: number,
  lowering: Lowering,
): BagExpr {
  return new BagExpr(name, [bag], size, lowering, bagCache(user));
}

/** Where a frame's partitions end may depend on the plan. A bag's own steps always cut its items alike. */
function cachingOf(expr: Expr): Caching {
  return {
    expr,
    type: "bag",
    isByBlock: inputsFirst([expr]).every((node) => node instanceof BagExpr),
    read: bagOfBlocks,
  };
}

/** For the node that calls these functions. */
export function bagCache(functions: readonly unknown[]): ResultCache {
  return new ResultCache(functions, cachingOf);
}
