import type { Eventually } from "../base/eventually.ts";
import { FrameExpr } from "../frame/frame-expr.ts";
import { type ReturnedSchema, takeReturned, type Taking } from "../frame/functions/returned.ts";
import { pickColumns } from "../frame/partition.ts";
import { framePasses } from "../frame/rules/passes.ts";
import { hasKnownColumns, pickFields, positionsOf } from "../frame/schema.ts";
import { type Layer, type Read, taskLayer } from "../graph/layer.ts";
import { defineOperation, type Operation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { Expr, Guess, Pass } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";
import type { Schema } from "../values/types.ts";

interface Params {
  readonly taking: Taking;
  readonly picked: readonly number[] | undefined;
}

export const FROM_VALUE: Operation<Params, undefined> = {
  ...defineOperation<Params>("frame.from-value", ({ params: { taking, picked }, inputs }) =>
    Stream.of(takeReturned(inputs[0], taking).map((batch) => (picked ? pickColumns(batch, picked) : batch))),
  ),
  borrowsValues: true,
};

/** A partition from each delayed value. */
export class FromDelayed extends FrameExpr {
  readonly name = "from-delayed";
  readonly schema: Schema;

  /** @param picked The positions of the fields to keep, if not all. */
  constructor(
    values: readonly Expr[],
    private readonly returned: ReturnedSchema,
    private readonly picked?: readonly number[],
  ) {
    super(values);
    this.schema = picked ? pickFields(returned.schema, picked) : returned.schema;
  }

  override get npartitions(): number {
    return this.inputs.length;
  }

  override get guess(): Guess | undefined {
    return this.returned.guess;
  }

  override get passes(): readonly Pass[] {
    return framePasses();
  }

  withInputs(values: readonly Expr[]): FromDelayed {
    return new FromDelayed(values, this.returned, this.picked);
  }

  needs(): string[] {
    return [];
  }

  narrowed(values: readonly Expr[], wanted: ReadonlySet<string>): FromDelayed {
    const { schema } = this.returned;
    return new FromDelayed(values, this.returned, hasKnownColumns(schema) ? positionsOf(schema, wanted) : undefined);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, picked } = this;
    const reads = (input: number): Read[] => [{ input, index: 0 }];
    const step = { name, size: inputs.length, inputs, reads, operation: FROM_VALUE };
    return this.returned.lower(stage, (taking) => taskLayer({ ...step, params: { taking, picked } }));
  }
}
