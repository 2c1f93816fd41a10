import { STANDS_FOR_VALUES } from "../base/opaque.ts";
import type { Layer, Step } from "../graph/layer.ts";
import type { Expr } from "../plan/expr.ts";
import { explain } from "../plan/explain.ts";
import { LAZY } from "../shipping/lazy.ts";
import { compute, type ComputeOptions, persist } from "./compute.ts";
import { Viewed } from "./viewed.ts";
import { visualize, type VisualizeOptions } from "./visualize.ts";
import { frameRules } from "../frame/optimizer/passes.ts";

/** A lazy value that computes to a `Result`. */
export abstract class Collection<Result = unknown, Node extends Expr = Expr> extends Viewed {
  /** @internal */
  readonly expr: Node;

  /** @internal */
  constructor(expr: Node) {
    super();
    this.expr = expr;
  }

  /** @internal */
  get [LAZY](): boolean {
    return true;
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return true;
  }

  /**
   * The step that joins borrowed blocks into a `Result` that owns its memory. `compute` runs it on this thread, and
   * `Assemble` in a task, so its operation returns a "user value" and is listed in `entry/operations.ts`.
   * @param expr The expression as it is computed, with its final schema.
   * @internal
   */
  abstract assembly(expr: Node): Step;

  /**
   * What `persist` computes.
   * @internal
   */
  get exprToPersist(): Expr {
    return this.expr;
  }

  /**
   * The same collection on blocks that are computed already.
   * @internal
   */
  abstract withBlocks(blocks: Layer, expr: Node): Collection<Result, Node>;

  async compute(options?: ComputeOptions): Promise<Result> {
    return (await compute([this], options))[0] as Result;
  }

  /** Computes every block and keeps it in memory for as long as the returned collection is reachable. */
  async persist(options?: ComputeOptions): Promise<this> {
    return (await persist([this], options))[0];
  }

  /** Draws the task graph in the cell's output, or into a `.svg`, `.html` or `.json` file. */
  visualize(options?: VisualizeOptions): Promise<void> {
    return visualize([this], options);
  }

  /** The optimized plan as text. */
  explain(): string {
    return explain([this.expr], frameRules);
  }
}
