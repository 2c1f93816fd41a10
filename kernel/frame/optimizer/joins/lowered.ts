import type { Steps } from "../../../base/eventually.ts";
import type { HeldLayer, Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Schema } from "../../../values/types.ts";
import { measure } from "../../exec/shuffle/measure.ts";
import type { ColumnEstimate } from "../../plan/estimates.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import type { Estimate } from "../../plan/source.ts";

/** Stands for steps that have been lowered already, so that no rule looks into them. */
export class Lowered extends FrameExpr {
  readonly name = "lowered";
  readonly schema: Schema;

  /**
   * @param layer Absent in a plan that is only explained.
   * @param size Its true size, if it has been computed.
   */
  constructor(
    private readonly steps: FrameExpr,
    readonly layer?: Layer,
    private readonly size?: Estimate,
  ) {
    super([]);
    this.schema = steps.schema;
  }

  override get npartitions(): number {
    return this.layer?.size ?? this.steps.npartitions;
  }

  protected override estimateSize(): Estimate | undefined {
    return this.size ?? this.steps.estimate;
  }

  protected override estimateColumn(name: string, depth: number): ColumnEstimate {
    return this.steps.columnEstimate(name, depth);
  }

  override expected(): FrameExpr {
    return this.steps;
  }

  withInputs(): this {
    return this;
  }

  lower(): Layer {
    return this.layer as Layer;
  }
}

/** Computes the steps' layer and measures it, in one stage. */
export function* measured(steps: FrameExpr, layer: Layer, stage: Stage): Steps<Lowered & { layer: HeldLayer }> {
  const { layer: held, rows, bytes } = yield* measure(layer, stage);
  return new Lowered(steps, held, { rows, bytes }) as Lowered & { layer: HeldLayer };
}
