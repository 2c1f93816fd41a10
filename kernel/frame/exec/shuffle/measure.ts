// The true size of a frame. Its stored bytes say little: text may be dictionary-encoded, and rows may be wide or narrow.
import { andThen, type Steps, wait } from "../../../base/eventually.ts";
import { decodedBytes } from "../../../compute/select/row-sizes.ts";
import { heldLayer, type HeldLayer, keysOf, type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Partition } from "../partition.ts";

export interface Measured {
  readonly layer: HeldLayer;
  readonly rows: number;
  /** About what the rows take side by side, where their text may have to be decoded. */
  readonly bytes: number;
}

const MEASURE = defineOperation<undefined>("frame.measure", ({ inputs }) => {
  let [rows, bytes] = [0, 0];
  const drained = (inputs[0] as Partition).drain((batch) => {
    rows += batch.length;
    bytes += decodedBytes(batch, true);
    return true;
  });
  return andThen(drained, () => [rows, bytes]);
});

const known = new WeakMap<Layer, Measured>();

/** Computes and measures a layer in one stage. The held layer that it gives is not measured again. */
export function* measure(layer: Layer, stage: Stage): Steps<Measured> {
  if (known.has(layer)) return known.get(layer) as Measured;
  const sizes = taskLayer({
    name: "measure",
    size: layer.size,
    inputs: [layer],
    operation: MEASURE,
    params: undefined,
  });
  const blocks = yield* wait(stage.run([...keysOf(sizes), ...(layer.kind === "held" ? [] : keysOf(layer))]));
  const pairs = (yield* wait(stage.fetch(blocks.slice(0, layer.size)))) as number[][];
  const [rows, bytes] = [0, 1].map((at) => pairs.reduce((total, pair) => total + pair[at], 0));
  const held = layer.kind === "held" ? layer : heldLayer(layer.name, blocks.slice(layer.size));
  const measured = { layer: held, rows, bytes };
  known.set(held, measured);
  return measured;
}
