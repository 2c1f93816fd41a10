// A shift towards the start. Each row is put beside a later one as it is stored, so nothing is reversed.
import { missingColumn } from "../../../compute/convert/arrow-columns.ts";
import { type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { StoredStream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { Bound } from "../../expr/bound.ts";
import { LIMIT } from "../../plan/head.ts";
import { PROJECT } from "../../plan/project.ts";
import { ZIP } from "../../plan/zip.ts";
import { summaryTree } from "./summary-tree.ts";

const LONGEST_PADDING = 8192;

/** Takes a partition, its values, and the first values of those after it. */
export const LEAD = defineOperation<{ readonly periods: number; readonly type: DataType }>("frame.lead", (call) => {
  const [partition, ...later] = call.inputs as StoredStream<Batch>[];
  const { periods, type } = call.params;
  const values = later.flatMap((stream) => stream.parts());
  const skipped = Math.min(
    periods,
    values.reduce((rows, batch) => rows + batch.length, 0),
  );
  const length = Math.min(skipped, LONGEST_PADDING);
  const padding = { length, columns: [missingColumn(type, length)] };
  const padded = [...values, ...Array.from({ length: Math.ceil(skipped / LONGEST_PADDING) }, () => padding)];
  const beside = new StoredStream<Batch>(
    (sink) => void padded.every(sink),
    () => padded,
  );
  return ZIP.run({ ...call, params: undefined, arg: skipped, inputs: [partition, beside] });
});

export function lead(input: Layer, expression: Bound, periods: number): Layer {
  const { size } = input;
  const mirrored = (index: number): number => size - 1 - index;
  const values = taskLayer({ name: "select", size, inputs: [input], operation: PROJECT, params: [expression] });
  const limit = { operation: LIMIT, params: periods };
  const heads = taskLayer({
    ...limit,
    name: "shift-carry",
    size,
    inputs: [values],
    reads: (index) => [{ input: 0, index: mirrored(index) }],
  });
  const { levels, before } = summaryTree(heads, limit, true);
  const reads = (index: number): Read[] => [
    { input: 0, index },
    { input: 1, index },
    ...before(mirrored(index), 2).reverse(),
  ];
  const params = { periods, type: expression.type };
  return taskLayer({ name: "shift", size, inputs: [input, values, ...levels], reads, operation: LEAD, params });
}
