import { type Eventually, type Steps, wait } from "../../../base/eventually.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType } from "../../../values/types.ts";
import { field } from "../../expr/bound.ts";
import { PROJECT } from "../../plan/project.ts";
import { firstNumbers, numbered } from "../shuffle/numbered.ts";
import { sortLayer } from "../sort/sort-layers.ts";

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
  const position = types.length;
  const away = numbered({ layer: rows, types });
  const allTypes = [...away.types, ...added];
  const extended = yield* wait(extend(away.layer, away.types));
  const { layer } = yield* wait(
    sortLayer(extended, { types: allTypes, keys: [position], ascending: [] }, firstNumbers(rows.size), stage),
  );
  const params = allTypes.map((type, at) => field(at, type)).toSpliced(position, 1);
  return taskLayer({ name: "select", size: rows.size, inputs: [layer], operation: PROJECT, params });
}
