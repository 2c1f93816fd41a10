import type { NamedFormula } from "../../frame/formula/formula.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import { Aggregate, WHOLE_FRAME } from "../../frame/nodes/aggregate.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import { FrameCollection } from "./frame-collection.ts";

/** A lazy reduction of a series, which computes to one value, or of a frame, to a value for each column. */
export class Reduction<Result> extends FrameCollection<Result> {
  /** @internal */
  protected readonly title = "Reduction";

  /** @internal */
  protected readonly assembledBy;

  readonly #shape: "scalar" | "row";

  /** @internal */
  constructor(expr: FrameExpr, shape: "scalar" | "row") {
    super(expr);
    this.#shape = shape;
    this.assembledBy = FRAME_ASSEMBLIES[shape];
  }

  /** @internal */
  static of<Result>(frame: FrameExpr, outputs: readonly NamedFormula[], shape: "scalar" | "row"): Reduction<Result> {
    return new Reduction(new Aggregate(frame, WHOLE_FRAME, outputs), shape);
  }

  /** @internal */
  protected over(expr: FrameExpr): Reduction<Result> {
    return new Reduction(expr, this.#shape);
  }
}
