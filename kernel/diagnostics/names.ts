// A task is named by its layer's name and a number, which do not keep its graph and data alive.
import { type Key, keyName } from "../graph/layer.ts";

/** It is -1 where the layer has only one block. */
export function blockOf({ layer, index }: Key): number {
  return layer.size > 1 ? index : -1;
}

export function keyOf(name: string, block: number): string {
  return keyName({ layer: { name, size: block < 0 ? 1 : Infinity }, index: block });
}
