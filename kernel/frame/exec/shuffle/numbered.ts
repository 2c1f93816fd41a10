// Rows that a shuffle scatters get a rising number first, by which they are put back in order.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import { type DataType, INT64 } from "../../../values/types.ts";
import { field } from "../../expr/bound.ts";
import { NUMBER_ROWS } from "../../plan/number-rows.ts";
import { PROJECT } from "../../plan/project.ts";
import { sortEach, sortLayer } from "../sort/sort-layers.ts";

/** More than the rows of any partition. */
const STRIDE = 2 ** 32;

/** Partitions, and the positions of their key columns. */
export interface Keyed {
  readonly layer: Layer;
  readonly types: readonly DataType[];
  readonly keys: readonly number[];
}

/** Adds the numbers as the last column. */
export function numbered<Rows extends Omit<Keyed, "keys">>(rows: Rows): Rows {
  const { layer, types } = rows;
  const step = {
    operation: NUMBER_ROWS,
    params: undefined,
    arg: (at: number) => ({ start: at * STRIDE, total: layer.size * STRIDE }),
  };
  return {
    ...rows,
    layer: taskLayer({ ...step, name: "number-rows", size: layer.size, inputs: [layer] }),
    types: [...types, INT64],
  };
}

/** The first number of each partition but the first, as borders by which a sort restores the partitions. */
export function firstNumbers(npartitions: number): Batch {
  const starts = Array.from({ length: npartitions - 1 }, (_, at) => (at + 1) * STRIDE);
  return { length: starts.length, columns: [columnFromList(starts, INT64)] };
}

function leadingColumns(layer: Layer, types: readonly DataType[], count: number): Layer {
  const params = types.slice(0, count).map((type, at) => field(at, type));
  return taskLayer({ name: "select", size: layer.size, inputs: [layer], operation: PROJECT, params });
}

/** How many partitions a sort gives, or their borders, or that they are the input's. */
export type Partitioning = number | Batch | "each by itself";

/** Sorts by the columns past the first `count`, and drops those. */
export function backInOrder(
  { layer, types }: Omit<Keyed, "keys">,
  count: number,
  partitions: Partitioning,
  stage: Stage,
): Eventually<Layer> {
  const spec = { types, keys: [...types.keys()].slice(count), ascending: [] };
  if (partitions === "each by itself") return leadingColumns(sortEach(layer, spec, stage), types, count);
  return andThen(sortLayer(layer, spec, partitions, stage), (sorted) => leadingColumns(sorted.layer, types, count));
}
