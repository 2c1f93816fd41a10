import { andThen, type Eventually } from "../../../base/eventually.ts";
import { batchCopier } from "../../../compute/select/concat.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { type Caching, ResultCache } from "../../../plan/cache.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import type { Schema } from "../../../values/types.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { Unary } from "../../plan/unary.ts";
import type { Partition } from "../partition.ts";
import { cachingOfFrame, hasFixedRows } from "./caching.ts";
import { type ReturnedSchema, type Table, takeReturned, type Taking } from "./returned.ts";

/** A function of many rows, and the class of what it takes them as. That is dask-ts's own, so it travels by name. */
export interface TableFunction {
  readonly fn: (table: never, label: never) => unknown;
  readonly Table: new (schema: Schema, batches: readonly Batch[]) => Table;
}

export function callOnTable(user: unknown, schema: Schema, batches: readonly Batch[], label: unknown): unknown {
  const { fn, Table } = user as TableFunction;
  return fn(new Table(schema, batches) as never, label as never);
}

export const MAP_PARTITIONS = defineOperation<{ readonly input: Schema; readonly taking: Taking }, number>(
  "frame.map-partitions",
  ({ params, arg, inputs, user }) =>
    new Stream<Batch>((sink) => {
      const batches: Batch[] = [];
      const copy = batchCopier();
      const drained = (inputs[0] as Partition).drain((batch) => batches.push(copy(batch)) > 0);
      const returned = andThen(drained, () => callOnTable(user, params.input, batches, arg));
      return andThen(returned, (value) => Stream.of(takeReturned(value, params.taking)).drain(sink));
    }),
);

/** Unless the schema is declared, any partition may add to it. */
function cachingOf(node: FrameExpr): Caching {
  return cachingOfFrame(node, !node.guess && hasFixedRows(node.inputs[0]));
}

/** Whatever a function makes of each partition. */
export class MapPartitions extends Unary {
  readonly name = "map-partitions";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;

  constructor(
    input: FrameExpr,
    private readonly user: TableFunction,
    private readonly returned: ReturnedSchema,
    private readonly results = new ResultCache([user.fn], cachingOf),
  ) {
    super(input, [user, returned, results]);
    this.schema = returned.schema;
  }

  override get guess(): Guess | undefined {
    return this.returned.guess;
  }

  override get cache(): ResultCache {
    return this.results;
  }

  override describe(): string {
    return this.user.fn.name;
  }

  override get seesPartitions(): boolean {
    return true;
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, user } = this;
    const step = { name, user, size: inputs[0].size, inputs, operation: MAP_PARTITIONS, arg: (at: number) => at };
    return this.returned.lower(stage, (taking) =>
      taskLayer({ ...step, params: { input: this.inputs[0].schema, taking } }),
    );
  }
}
