import { type Eventually, eventually, type Steps, wait } from "../base/eventually.ts";
import { citeOrigin } from "../base/origin.ts";
import type { Layer } from "../graph/layer.ts";
import { NumberedGraph } from "../graph/numbered.ts";
import { inputsFirst } from "../graph/walk.ts";
import type { Expr } from "./expr.ts";
import type { Stage } from "./stage.ts";

/** Turns expressions into layers, inputs first. Nodes that need to see data run their stages on the way. */
export function lower(roots: readonly Expr[], stage: Stage): Eventually<Layer[]> {
  return eventually(lowerInTurn(roots, stage));
}

function* lowerInTurn(roots: readonly Expr[], stage: Stage): Steps<Layer[]> {
  const graph = new NumberedGraph(roots);
  const layers: Layer[] = [];
  for (const node of graph.nodes) {
    try {
      const inputs = node.inputs.map((_, input) => layers[graph.inputOf(layers.length, input)]);
      const lowered = node.lower(inputs, stage);
      const layer = lowered instanceof Promise ? yield* wait(lowered) : lowered;
      setOrigin(layer, node);
      layers.push(layer);
    } catch (error) {
      throw citeOrigin(error, node.origin);
    }
  }
  return graph.roots.map((position) => layers[position]);
}

/** Marks the layers that the node made, which are those above its inputs that have no origin yet. */
function setOrigin(top: Layer, { origin }: Expr): void {
  if (top.origin) return;
  top.origin = origin;
  for (const input of top.inputs) if (!input.origin) for (const layer of inputsFirst([input])) layer.origin ??= origin;
}
