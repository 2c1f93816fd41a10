import { type Key, keyName } from "../graph/layer.ts";

/** What names some tasks, without keeping their graph and its data alive. */
export interface Names {
  readonly names: readonly string[];
  /** -1 where the layer has only one block. */
  readonly blocks: readonly number[];
}

export function namesOf(tasks: readonly Key[]): Names {
  return {
    names: tasks.map(({ layer }) => layer.name),
    blocks: tasks.map(({ layer, index }) => (layer.size > 1 ? index : -1)),
  };
}

export function keyOf(name: string, block: number): string {
  return keyName({ layer: { name, size: block < 0 ? 1 : Infinity }, index: block });
}
