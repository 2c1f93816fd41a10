// How the partitions of each kind of lazy frame become its computed value.
import { defineOperation, type Operation } from "../../graph/operation.ts";
import type { StoredStream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import { copyBatches } from "../../values/concat.ts";
import { listOfColumn } from "../../values/convert.ts";
import type { Schema } from "../../values/types.ts";
// A task that is given a computed frame may call its methods, which these two define.
import "./dataframe.ts";
import "./series.ts";
import { ColumnValues, ComputedSeries, Frame } from "./frame.ts";

export type FrameAssembly = Operation<Schema, undefined>;

function assembly(name: string, make: (schema: Schema, batches: readonly Batch[]) => unknown): FrameAssembly {
  const batchesOf = (partitions: readonly unknown[]): Batch[] =>
    copyBatches(partitions.flatMap((partition) => (partition as StoredStream<Batch>).parts()));
  return defineOperation(
    `frame.assemble-${name}`,
    ({ params, inputs }) => make(params, batchesOf(inputs)),
    "user value",
  );
}

export const FRAME_ASSEMBLIES = {
  frame: assembly("frame", (schema, batches) => new Frame(schema, batches)),
  series: assembly("series", (schema, batches) => new ComputedSeries(schema, batches)),
  row: assembly("row", (schema, batches) => new ColumnValues(schema, batches)),
  scalar: assembly("scalar", (_, batches) => listOfColumn(batches, 0)[0]),
};
