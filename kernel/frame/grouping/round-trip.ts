import { type Eventually, type Steps, wait } from "../../base/eventually.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Stage } from "../../plan/stage.ts";
import { columnFromList } from "../../values/from-values.ts";
import type { DataType } from "../../values/types.ts";
import { field } from "../formula/bound.ts";
import { NUMBER_ROWS } from "../nodes/number-rows.ts";
import { PROJECT } from "../nodes/project.ts";
import { sortLayer } from "../ordering/sort-layers.ts";
import type { Place } from "../positions.ts";

const POSITION: DataType = { kind: "int64" };

/** The numbers of a partition's rows begin at a multiple of this. */
const SPACING = 2 ** 32;

/**
 * Lets `extend` move rows anywhere to add columns, and then brings each back to its place.
 * @param extend Gets the rows with their position as one more column.
 */
export function* awayAndBack(
  rows: Layer,
  types: readonly DataType[],
  added: readonly DataType[],
  extend: (numbered: Layer, types: readonly DataType[]) => Eventually<Layer>,
  stage: Stage,
): Steps<Layer> {
  const { size } = rows;
  const position = types.length;
  const arg = (at: number): Place => ({ start: at * SPACING, total: size * SPACING });
  const numbered = taskLayer({
    name: "number-rows",
    size,
    inputs: [rows],
    operation: NUMBER_ROWS,
    params: undefined,
    arg,
  });
  const allTypes = [...types, POSITION, ...added];
  const extended = yield* wait(extend(numbered, [...types, POSITION]));
  const starts = Array.from({ length: size - 1 }, (_, at) => arg(at + 1).start);
  const borders = { length: starts.length, columns: [columnFromList(starts, POSITION)] };
  const { layer } = yield* wait(
    sortLayer(extended, { types: allTypes, keys: [position], ascending: [] }, borders, stage),
  );
  const params = allTypes.map((type, at) => field(at, type)).toSpliced(position, 1);
  return taskLayer({ name: "select", size, inputs: [layer], operation: PROJECT, params });
}
