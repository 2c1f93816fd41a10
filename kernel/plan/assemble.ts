import { type Layer, readsAll, type Step, taskLayer } from "../graph/layer.ts";
import { Expr } from "./expr.ts";

/**
 * The step that joins all of an expression's blocks into the value that the user gets. Its operation returns a
 * "user value" that owns its memory. It is given the expression as it is computed, with its final schema.
 */
export type Assembly = (expr: Expr) => Step;

/** A whole collection as one value in one task, for a delayed call to take. */
export class Assemble extends Expr {
  readonly name = "assemble";

  constructor(
    input: Expr,
    readonly assembly: Assembly,
  ) {
    super([input]);
  }

  override get token(): string {
    return this.assembly(this.inputs[0]).operation.name;
  }

  withInputs([input]: readonly Expr[]): Expr {
    return new Assemble(input, this.assembly);
  }

  lower([input]: readonly Layer[]): Layer {
    return taskLayer({
      ...this.assembly(this.inputs[0]),
      name: this.name,
      size: 1,
      inputs: [input],
      reads: () => readsAll(input),
    });
  }
}
