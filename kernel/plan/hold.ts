import { andThen, type Eventually } from "../base/eventually.ts";
import { type HeldLayer, heldLayer, keysOf, type Layer } from "../graph/layer.ts";
import type { Stage } from "./stage.ts";

/** Computes the layer, so that its size is known and it can be read twice. */
export function hold(layer: Layer, stage: Stage): Eventually<HeldLayer> {
  return layer.kind === "held" ? layer : andThen(stage.run(keysOf(layer)), (blocks) => heldLayer(layer.name, blocks));
}

export function heldBytes({ blocks }: HeldLayer): number {
  return blocks.reduce((total, block) => total + block.bytes, 0);
}
