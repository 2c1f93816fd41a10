import { andThen, type Eventually } from "../base/eventually.ts";
import { MIB } from "../base/sizes.ts";
import { type HeldLayer, heldLayer, keysOf, type Layer } from "../graph/layer.ts";
import { joinRuns } from "../graph/task-runs.ts";
import type { Stage } from "./stage.ts";

/** Computes the layer, so that its size is known and it can be read twice. */
export function hold(layer: Layer, stage: Stage): Eventually<HeldLayer> {
  return layer.kind === "held" ? layer : andThen(stage.run(keysOf(layer)), (blocks) => heldLayer(layer.name, blocks));
}

export function heldBytes({ blocks }: HeldLayer): number {
  return blocks.reduce((total, block) => total + block.bytes, 0);
}

/** So many tasks keep any workers busy. Beyond that, each should have a mebibyte to read. */
const ENOUGH_TASKS = 128;

/** The streams of a layer, joined if they are known to be many and small. For a reader that ignores where they end. */
export function coalesced(layer: Layer): Layer {
  return layer.kind === "held" ? joinRuns(layer, Math.max(ENOUGH_TASKS, Math.ceil(heldBytes(layer) / MIB))) : layer;
}
