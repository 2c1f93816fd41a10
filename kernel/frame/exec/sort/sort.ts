import { andThen, type Eventually } from "../../../base/eventually.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { Head } from "../../plan/head.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { orderText, type SortOrder, sortSpec } from "./keys.ts";
import type { SortSpec } from "./ranges.ts";
import { sortLayer } from "./sort-layers.ts";
import { LONGEST_TOP, Top } from "./top.ts";

export function sortValues(frame: FrameExpr, by: readonly string[], ascending = by.map(() => true)): FrameExpr {
  return new Sort(frame, { by, ascending });
}

export function firstInOrder(frame: FrameExpr, order: SortOrder, count: number): FrameExpr {
  const sort = new Sort(frame, order);
  return sort.limitedTo(count) ?? new Head(sort, count);
}

/** The rows in order of some columns or index levels. It is stable, and missing values come last. */
export class Sort extends KeepsColumns {
  readonly name = "sort";
  /** Ties keep their order, so it shows in the result. */
  protected override readonly dependsOnOrder = true;
  readonly #spec: SortSpec;

  constructor(
    input: FrameExpr,
    readonly order: SortOrder,
  ) {
    super(input, [order], order.by);
    this.#spec = sortSpec("A sort", input.schema, order);
  }

  override describe(): string {
    return orderText(this.order);
  }

  override passesFilter(name: string): string {
    return name;
  }

  override limitedTo(count: number): Top | undefined {
    return count <= LONGEST_TOP ? new Top(this.inputs[0], this.order, count) : undefined;
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return andThen(sortLayer(input, this.#spec, this.npartitions, stage), ({ layer }) => layer);
  }
}
