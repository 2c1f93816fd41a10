import { andThen, type Eventually } from "../../base/eventually.ts";
import type { Layer } from "../../graph/layer.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Schema } from "../../values/types.ts";
import { FrameExpr } from "../frame-expr.ts";
import { keyPositions, namesText } from "./keys.ts";
import type { SortSpec } from "./ranges.ts";
import { typesOf } from "./sizes.ts";
import { sortLayer } from "./sort-layers.ts";

export interface SortOrder {
  readonly by: readonly string[];
  /** For each of `by`. */
  readonly ascending: readonly boolean[];
}

export function sortSpec(caller: string, schema: Schema, { by, ascending }: SortOrder): SortSpec {
  return { types: typesOf(schema), keys: keyPositions(caller, schema, by), ascending };
}

export function orderText({ by, ascending }: SortOrder): string {
  return namesText(by) + (ascending.includes(false) ? ` ascending [${ascending.join(", ")}]` : "");
}

export function sortValues(frame: FrameExpr, by: readonly string[], ascending: readonly boolean[]): FrameExpr {
  return new Sort(frame, { by, ascending });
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
    this.#spec = sortSpec("sortValues", input.schema, order);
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
