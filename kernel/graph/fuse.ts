import type { Layer, Step, TaskLayer } from "./layer.ts";
import { countReaders, inputsFirst, mapGraph } from "./walk.ts";

/** Past this, a chain's name says only how it begins and ends. */
const NAMED_STEPS = 4;

/** Each step of a stream adds to the depth of the call stack. */
const LONGEST_CHAIN = 64;

/**
 * Joins each layer to an input that it alone reads, block for block. The blocks between them are then never stored.
 * Users' values are left apart, since each call is a task that they will look for in graphs and errors.
 */
export function fuse(outputs: readonly Layer[]): readonly Layer[] {
  if (!inputsFirst(outputs).some((layer) => layer.kind === "tasks" && layer.steps.every(isBuiltIn))) return outputs;
  const readers = countReaders(outputs);
  return mapGraph<Layer, Layer>(outputs, (layer, inputs) => {
    if (layer.kind !== "tasks") return layer;
    const [input] = inputs;
    const isChained = inputs.length === 1 && !layer.reads && readers.get(layer.inputs[0]) === 1;
    if (isChained && input.kind === "tasks" && input.size === layer.size && canJoin(input.steps, layer.steps)) {
      return join(input, layer);
    }
    return inputs.every((each, at) => each === layer.inputs[at]) ? layer : { ...layer, inputs };
  });
}

function isBuiltIn(step: Step): boolean {
  return step.operation.returns === "block";
}

function canJoin(first: readonly Step[], second: readonly Step[]): boolean {
  return first.length + second.length <= LONGEST_CHAIN && first.every(isBuiltIn) && second.every(isBuiltIn);
}

function join(first: TaskLayer, second: TaskLayer): TaskLayer {
  const names = `${first.name} → ${second.name}`.split(" → ");
  if (names.length > NAMED_STEPS) names.splice(1, names.length - 3, "…");
  const { blockBytes, advice } = (second.blockBytes ?? 0) > (first.blockBytes ?? 0) ? second : first;
  return {
    ...first,
    blockBytes,
    advice,
    name: names.join(" → "),
    steps: [...first.steps, ...second.steps],
    origin: second.origin,
  };
}
