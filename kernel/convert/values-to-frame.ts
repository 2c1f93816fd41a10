import type { BagExpr } from "../bag/bag-expr.ts";
import { allItems } from "../bag/items.ts";
import { andThen, type Eventually } from "../base/eventually.ts";
import { type ReturnedSchema, takeReturned, type Taking } from "../frame/exec/functions/returned.ts";
import { pickColumns } from "../frame/exec/partition.ts";
import { FrameExpr } from "../frame/plan/frame-expr.ts";
import { hasKnownColumns, pickFields, positionsOf } from "../frame/plan/schema.ts";
import { type Layer, type Read, taskLayer } from "../graph/layer.ts";
import { defineOperation, registerOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { ResultCache } from "../plan/cache.ts";
import type { Expr, Guess } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";
import type { Batch } from "../values/column.ts";
import type { Schema } from "../values/types.ts";

interface Params {
  readonly taking: Taking;
  readonly picked: readonly number[] | undefined;
}

function rowsOf(value: unknown, { taking, picked }: Params): Stream<Batch> {
  return Stream.of(takeReturned(value, taking).map((batch) => (picked ? pickColumns(batch, picked) : batch)));
}

const FROM_VALUE = registerOperation<Params, undefined>({
  name: "frame.from-value",
  returns: "block",
  borrowsValues: true,
  run: ({ params, inputs }) => rowsOf(inputs[0], params),
});

/** A partition's items are taken together, so that one attempt learns all of their keys. */
const FROM_ITEMS = defineOperation<Params>(
  "frame.from-items",
  ({ params, inputs }) =>
    new Stream<Batch>((sink) => andThen(allItems(inputs), (items) => rowsOf(items, params).drain(sink))),
);

interface Values {
  /** Whether the inputs are a delayed value for each partition, or one bag. */
  readonly kind: "delayed" | "bag";
  readonly returned: ReturnedSchema;
  /** Holds the rows of delayed calls that are not repeatable. */
  readonly cache?: ResultCache;
}

/** A frame of JavaScript values that tasks make. */
export class FromValues extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;
  readonly #npartitions: number;

  /** @param picked The positions of the fields to keep, if not all. */
  constructor(
    inputs: readonly Expr[],
    private readonly values: Values,
    private readonly picked?: readonly number[],
  ) {
    super(inputs);
    const { kind, returned } = values;
    this.name = `from-${kind}`;
    this.schema = picked ? pickFields(returned.schema, picked) : returned.schema;
    this.#npartitions = kind === "bag" ? (inputs[0] as BagExpr).npartitions : inputs.length;
  }

  override get npartitions(): number {
    return this.#npartitions;
  }

  override get guess(): Guess | undefined {
    return this.values.returned.guess;
  }

  override get cache(): ResultCache | undefined {
    return this.values.cache;
  }

  withInputs(inputs: readonly Expr[]): FromValues {
    return new FromValues(inputs, this.values, this.picked);
  }

  override needs(): string[] {
    return [];
  }

  override narrowed(inputs: readonly Expr[], wanted: ReadonlySet<string>): FromValues {
    const { schema } = this.values.returned;
    return new FromValues(inputs, this.values, hasKnownColumns(schema) ? positionsOf(schema, wanted) : undefined);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, picked } = this;
    const reads = (input: number): Read[] => [{ input, index: 0 }];
    const step =
      this.values.kind === "bag"
        ? { name, size: inputs[0].size, inputs, operation: FROM_ITEMS }
        : { name, size: inputs.length, inputs, reads, operation: FROM_VALUE };
    return this.values.returned.lower(stage, (taking) => taskLayer({ ...step, params: { taking, picked } }));
  }
}
