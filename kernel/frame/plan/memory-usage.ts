import { andThen } from "../../base/eventually.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Batch, Column } from "../../values/column.ts";
import { INT64, type Schema } from "../../values/types.ts";
import type { Partition } from "../exec/partition.ts";
import { aggregate, call, column, type NamedExpression } from "../expr/expression.ts";
import { Aggregate, WHOLE_FRAME } from "./aggregate.ts";
import { whenKnown } from "./deferred.ts";
import { FrameExpr } from "./frame-expr.ts";
import { Project } from "./project.ts";
import { fieldNames, makeSchema, UNNAMED } from "./schema.ts";
import { Unary } from "./unary.ts";

/** @param counted The dictionaries that earlier batches had. */
function columnBytes(column: Column, counted: WeakSet<Column>): number {
  const { validity, values, offsets, children = [], dictionary } = column;
  const nested = dictionary && !counted.has(dictionary) ? [dictionary] : children;
  if (dictionary) counted.add(dictionary);
  const own = (validity?.byteLength ?? 0) + values.byteLength + (offsets?.byteLength ?? 0);
  return nested.reduce((total, child) => total + columnBytes(child, counted), own);
}

export const MEMORY_USAGE = defineOperation<number>("frame.memory-usage", ({ params: width, inputs }) => {
  const totals = new Array<number>(width).fill(0);
  const counted = new WeakSet<Column>();
  const drained = (inputs[0] as Partition).drain(({ columns }) => {
    columns.forEach((column, at) => (totals[at] += columnBytes(column, counted)));
    return true;
  });
  return andThen(drained, () =>
    Stream.of<Batch>([{ length: 1, columns: totals.map((total) => columnFromList([total], INT64)) }]),
  );
});

/** One row, with the bytes of each index level and column. */
export function memoryUsage(frame: FrameExpr): FrameExpr {
  return whenKnown([frame], (known) => {
    const usage = new MemoryUsage(known);
    const sums = fieldNames(usage.schema).map((name): NamedExpression => [name, aggregate("sum", [column(name)])]);
    return new Aggregate(usage, WHOLE_FRAME, sums);
  });
}

/** One row with one field, "bytes". */
export function totalMemoryUsage(frame: FrameExpr): FrameExpr {
  return whenKnown([memoryUsage(frame)], (row) => {
    const total = fieldNames(row.schema)
      .map(column)
      .reduce((a, b) => call("add", [a, b]));
    return new Project(row, [["bytes", total]], 0);
  });
}

/** A row for each partition, with the bytes of each of its fields. */
class MemoryUsage extends Unary {
  readonly name = "memory-usage";
  readonly schema: Schema;

  constructor(input: FrameExpr) {
    super(input, []);
    const fields = fieldNames(input.schema).map((name) => ({ name: name === UNNAMED ? "Index" : name, type: INT64 }));
    this.schema = makeSchema(fields, 0);
  }

  lower(inputs: readonly Layer[]): Layer {
    const params = this.schema.fields.length;
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: MEMORY_USAGE, params });
  }
}
