import { type Layer, readsAll, type Step, taskLayer } from "./layer.ts";

/** Merges a layer's blocks into one, in order, with tasks that each read at most `fanIn` of them. */
export function mergeInTree<Params>(parts: Layer, fanIn: number, name: string, merge: Step<Params, undefined>): Layer {
  if (parts.size === 1) return parts;
  const merged = taskLayer({
    ...merge,
    name,
    size: Math.max(1, Math.ceil(parts.size / fanIn)),
    inputs: [parts],
    reads: (at) => readsAll(parts, at * fanIn, (at + 1) * fanIn),
  });
  return mergeInTree(merged, fanIn, name, merge);
}
