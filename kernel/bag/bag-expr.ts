import type { Eventually } from "../base/eventually.ts";
import type { Layer } from "../graph/layer.ts";
import { Expr } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";

/** @param exprs The inputs as they are computed, with their final schemas. */
type Lowering = (inputs: readonly Layer[], stage: Stage, exprs: readonly Expr[]) => Eventually<Layer>;

/** A bag has no schema to check and nothing to optimize but fusion, so one kind of node serves every operation. */
export class BagExpr extends Expr {
  readonly #lowering: Lowering;

  constructor(
    readonly name: string,
    inputs: readonly Expr[],
    readonly npartitions: number,
    lowering: Lowering,
  ) {
    super(inputs);
    this.#lowering = lowering;
  }

  withInputs(inputs: readonly Expr[]): BagExpr {
    return new BagExpr(this.name, inputs, this.npartitions, this.#lowering);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    return this.#lowering(inputs, stage, this.inputs);
  }
}
