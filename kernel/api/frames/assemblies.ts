// How the partitions of each kind of lazy frame become its computed value.
import { listOfColumn } from "../../compute/convert/to-values.ts";
import { copyBatches } from "../../compute/select/concat.ts";
import { defineOperation, type Operation } from "../../graph/operation.ts";
import type { StoredStream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { ColumnValues, ComputedSeries, Frame } from "./frame.ts";
// A task that is given a computed frame may call its methods, which these two define.
import "./dataframe.ts";
import "./series.ts";

/** Given as the argument, it says that the partitions are not borrowed, and need no copy. */
export const OWN_PARTITIONS = "own partitions";

export type FrameAssembly = Operation<Schema, unknown>;

function assembly(name: string, make: (schema: Schema, batches: readonly Batch[]) => unknown): FrameAssembly {
  const run: FrameAssembly["run"] = ({ params, arg, inputs }) => {
    const batches = inputs.flatMap((partition) => (partition as StoredStream<Batch>).parts());
    return make(params, arg === OWN_PARTITIONS ? batches : copyBatches(batches));
  };
  return defineOperation(`frame.assemble-${name}`, run, "user value");
}

export const FRAME_ASSEMBLIES = {
  frame: assembly("frame", (schema, batches) => new Frame(schema, batches)),
  series: assembly("series", (schema, batches) => new ComputedSeries(schema, batches)),
  row: assembly("row", (schema, batches) => new ColumnValues(schema, batches)),
  scalar: assembly("scalar", (_, batches) => listOfColumn(batches, 0)[0]),
};
