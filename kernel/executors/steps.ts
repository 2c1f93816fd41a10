import type { Layer, Step } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";

/** The task of a value layer, whose argument is its block. */
export const GIVEN = defineOperation<undefined, unknown>("given", ({ arg }) => arg);

/** The steps of a layer whose blocks are not held already. */
export function stepsOf(layer: Layer): readonly Step[] {
  if (layer.kind === "tasks") return layer.steps;
  return layer.kind === "values" ? [{ operation: GIVEN, params: undefined, arg: layer.value }] : [];
}
