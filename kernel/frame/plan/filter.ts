import { DaskError } from "../../base/errors.ts";
import { withResource } from "../../base/eventually.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import { BOOL, type Schema, typeName } from "../../values/types.ts";
import { type Partition, pickColumns } from "../exec/partition.ts";
import { bind, explained } from "../expr/bind.ts";
import type { Bound } from "../expr/bound.ts";
import { columnsIn, type Expression, expressionText } from "../expr/expression.ts";
import { nullAs } from "../expr/nulls.ts";
import { Predicate } from "../expr/predicate.ts";
import { conjunctsOf } from "./conditions.ts";
import { type ColumnEstimate, scaled } from "./estimates.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldNames, pickFields, positionsOf } from "./schema.ts";
import { filteredColumn, selectivity } from "./selectivity.ts";
import type { Estimate } from "./source.ts";

interface FilterParams {
  readonly predicate: Bound;
  readonly picked: readonly number[];
}

export const FILTER = defineOperation<FilterParams>(
  "frame.filter",
  ({ params: { predicate, picked }, inputs }) =>
    new Stream<Batch>((sink) =>
      withResource(new Predicate(predicate), (condition) =>
        (inputs[0] as Partition).drain((batch) =>
          withScratch((allocate) => {
            const kept = condition.filter(batch, pickColumns(batch, picked), allocate);
            return kept.length === 0 || sink(kept);
          }),
        ),
      ),
    ),
);

/** The rows for which an expression is true. */
export class Filter extends FrameExpr {
  readonly name = "filter";
  readonly schema: Schema;
  readonly #params: FilterParams;

  /** @param kept The fields to pass on. One that only the predicate reads is then never copied. */
  constructor(
    input: FrameExpr,
    readonly predicate: Expression,
    readonly kept: ReadonlySet<string> = new Set(fieldNames(input.schema)),
  ) {
    super([input]);
    const bound = nullAs(BOOL, bind(predicate, input.schema));
    explained(predicate, input.schema, () => {
      if (bound.type.kind === "bool" || bound.type.kind === "unknown") return;
      throw new DaskError(`filter needs a bool condition, such as col("x").gt(0), not ${typeName(bound.type)}.`);
    });
    this.#params = { predicate: bound, picked: positionsOf(input.schema, kept) };
    this.schema = pickFields(input.schema, this.#params.picked);
  }

  override get keepsLabels(): boolean {
    return this.schema.indexLevels === this.inputs[0].schema.indexLevels;
  }

  protected override estimateSize(): Estimate | undefined {
    const share = selectivity([this.predicate], (name) => this.inputs[0].columnEstimate(name));
    return scaled(super.estimateSize(), share);
  }

  protected override estimateColumn(name: string, depth: number): ColumnEstimate {
    return filteredColumn(name, super.estimateColumn(name, depth), conjunctsOf(this.predicate));
  }

  override passesFilter(name: string): string {
    return name;
  }

  override describe(): string {
    return expressionText(this.predicate);
  }

  override get token(): string {
    return `${this.#params.picked.join()} ${this.describe()}`;
  }

  withInputs([input]: readonly FrameExpr[]): Filter {
    return new Filter(input, this.predicate, this.kept);
  }

  override needs(wanted: ReadonlySet<string>): Set<string> {
    return columnsIn(this.predicate, new Set(wanted));
  }

  override narrowed([input]: readonly FrameExpr[], wanted: ReadonlySet<string>): Filter {
    return new Filter(input, this.predicate, wanted);
  }

  lower(inputs: readonly Layer[]): Layer {
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: FILTER, params: this.#params });
  }
}
