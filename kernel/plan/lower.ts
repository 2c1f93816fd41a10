import { type Eventually, eventually, type Steps, wait } from "../base/eventually.ts";
import { citeOrigin } from "../base/origin.ts";
import type { Layer } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";
import type { Expr } from "./expr.ts";
import type { Stage } from "./stage.ts";

/** Turns expressions into layers, inputs first. Nodes that need to see data run their stages on the way. */
export function lower(roots: readonly Expr[], stage: Stage): Eventually<Layer[]> {
  return eventually(lowerInTurn(roots, stage));
}

function* lowerInTurn(roots: readonly Expr[], stage: Stage): Steps<Layer[]> {
  const layers = new Map<Expr, Layer>();
  const layerOf = (node: Expr): Layer => layers.get(node) as Layer;
  for (const node of inputsFirst(roots)) {
    try {
      const lowered = node.lower(node.inputs.map(layerOf), stage);
      const layer = lowered instanceof Promise ? yield* wait(lowered) : lowered;
      setOrigin(layer, node);
      layers.set(node, layer);
    } catch (error) {
      throw citeOrigin(error, node.origin);
    }
  }
  return roots.map(layerOf);
}

/** Marks the layers that the node made, which are those above its inputs that have no origin yet. */
function setOrigin(top: Layer, { origin }: Expr): void {
  if (top.origin) return;
  top.origin = origin;
  for (const input of top.inputs) if (!input.origin) for (const layer of inputsFirst([input])) layer.origin ??= origin;
}
