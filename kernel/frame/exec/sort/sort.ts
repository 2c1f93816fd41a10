import { andThen, type Eventually } from "../../../base/eventually.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Schema } from "../../../values/types.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { Head } from "../../plan/head.ts";
import { orderText, type SortOrder, sortSpec } from "./keys.ts";
import type { SortSpec } from "./ranges.ts";
import { sortLayer } from "./sort-layers.ts";
import { LONGEST_TOP, Top } from "./top.ts";

export function sortValues(frame: FrameExpr, by: readonly string[], ascending: readonly boolean[]): FrameExpr {
  return new Sort(frame, { by, ascending });
}

export function firstInOrder(frame: FrameExpr, order: SortOrder, count: number): FrameExpr {
  const sort = new Sort(frame, order);
  return sort.limitedTo(count) ?? new Head(sort, count);
}

/** The rows in order of some columns or index levels. It is stable, and missing values come last. */
export class Sort extends FrameExpr {
  readonly name = "sort";
  readonly schema: Schema;
  readonly #spec: SortSpec;

  constructor(
    input: FrameExpr,
    readonly order: SortOrder,
  ) {
    super([input]);
    this.schema = input.schema;
    this.#spec = sortSpec("A sort", input.schema, order);
  }

  override describe(): string {
    return orderText(this.order);
  }

  override get token(): string {
    return this.describe();
  }

  withInputs([input]: readonly FrameExpr[]): Sort {
    return new Sort(input, this.order);
  }

  override passesFilter(name: string): string {
    return name;
  }

  override limitedTo(count: number): Top | undefined {
    return count <= LONGEST_TOP ? new Top(this.inputs[0], this.order, count) : undefined;
  }

  /** Ties keep their order, so it shows in the result. */
  override needsOrder(): boolean {
    return true;
  }

  needs(wanted: ReadonlySet<string>): string[] {
    return [...wanted, ...this.order.by];
  }

  narrowed(inputs: readonly FrameExpr[]): Sort {
    return this.withInputs(inputs);
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return andThen(sortLayer(input, this.#spec, this.npartitions, stage), ({ layer }) => layer);
  }
}
