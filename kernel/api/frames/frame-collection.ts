import { type View, VIEW } from "../../base/views.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { FindDivisions } from "../../frame/plan/index/find-divisions.ts";
import { sourceOfBlocks } from "../../frame/plan/memory-source.ts";
import { Rebatch } from "../../frame/plan/rebatch.ts";
import { Scan } from "../../frame/plan/scan.ts";
import type { Layer, Step } from "../../graph/layer.ts";
import type { Expr } from "../../plan/expr.ts";
import { refresh } from "../../plan/optimize.ts";
import { frameSummary } from "../../report/frames.ts";
import { Collection } from "../collection.ts";
import type { FrameAssembly } from "./assemblies.ts";

/** What lazy frames, series and reductions have in common. */
export abstract class FrameCollection<Result> extends Collection<Result, FrameExpr> {
  /** @internal */
  protected abstract readonly title: string;

  /** @internal */
  protected abstract readonly assembledBy: FrameAssembly;

  /**
   * The same kind of collection on another expression.
   * @internal
   */
  protected abstract over(expr: FrameExpr): FrameCollection<Result>;

  /**
   * The expression with what computing has since shown of its types.
   * @internal
   */
  protected get current(): FrameExpr {
    return refresh([this.expr])[0] as FrameExpr;
  }

  /** @internal */
  assembly({ schema }: FrameExpr): Step {
    return { operation: this.assembledBy, params: schema };
  }

  /** @internal */
  override get exprToPersist(): Expr {
    return new FindDivisions(new Rebatch(this.expr));
  }

  /** @internal */
  withBlocks(blocks: Layer, expr: FrameExpr): FrameCollection<Result> {
    return this.over(new Scan(sourceOfBlocks(expr.schema, blocks, expr)));
  }

  /** @internal */
  [VIEW](): View {
    return frameSummary(this.title, this.current);
  }
}
