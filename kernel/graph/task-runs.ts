// Joins runs of consecutive streams, so that fewer and longer tasks read them.
import { type Layer, type Read, readsAll, taskLayer, type TaskLayer } from "./layer.ts";
import { defineOperation, type Operation } from "./operation.ts";
import { Stream } from "./stream.ts";

export const CONCATENATE = defineOperation<undefined>("concatenate-streams", ({ inputs }) =>
  Stream.concat(inputs as Stream<unknown>[]),
);

/** The operation for a list of arguments, giving their streams one after another. Every worker knows this form too. */
export function inRuns(operation: Operation<unknown, unknown>): Operation<unknown, readonly unknown[]> {
  return {
    name: `${operation.name} in runs`,
    returns: "block",
    run: (call) => Stream.concat(call.arg.map((arg) => operation.run({ ...call, arg }) as Stream<unknown>)),
  };
}

/** The layer's streams in `size` runs of nearly equal length. Those that a source makes are still never stored. */
export function joinRuns(layer: Layer, size: number, trim?: TaskLayer["trim"]): Layer {
  if (size >= layer.size) return layer;
  const border = (run: number): number => Math.floor((run * layer.size) / size);
  if (layer.kind === "tasks" && layer.steps.length === 1 && !layer.reads) {
    const [step] = layer.steps;
    if (layer.inputs.length === 1 && !step.arg) {
      return { ...layer, size, inputs: [joinRuns(layer.inputs[0], size, layer.trim)] };
    }
    if (layer.inputs.length === 0) {
      const arg = (run: number): unknown[] =>
        readsAll(layer, border(run), border(run + 1)).map(({ index }) => step.arg?.(index));
      return taskLayer({ ...step, name: layer.name, size, operation: inRuns(step.operation), arg });
    }
  }
  const reads = (run: number): Read[] => readsAll(layer, border(run), border(run + 1));
  return taskLayer({
    name: "concatenate",
    size,
    inputs: [layer],
    reads,
    trim,
    operation: CONCATENATE,
    params: undefined,
  });
}
