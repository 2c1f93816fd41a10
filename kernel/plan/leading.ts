import { type Eventually, eventually, type Steps, wait } from "../base/eventually.ts";
import { type Held, heldLayer, keysOf, type Layer, readsAll, taskLayer } from "../graph/layer.ts";
import type { Operation } from "../graph/operation.ts";
import type { Stage } from "./stage.ts";

/** The first `count` rows or items of each block. */
export function leadingOfEach(name: string, input: Layer, count: number, limit: Operation<number, undefined>): Layer {
  return taskLayer({ name, size: input.size, inputs: [input], operation: limit, params: count });
}

/**
 * One stream of the first `count` rows or items of a layer. Blocks are computed in growing waves until there are enough.
 * @param limit Gives the first so many of all of its inputs together, in parts that have a `length`.
 */
export function leading(
  name: string,
  input: Layer,
  count: number,
  limit: Operation<number, undefined>,
  stage: Stage,
): Eventually<Layer> {
  const step = { name, operation: limit, params: count };
  const joined = (blocks: Layer): Layer =>
    taskLayer({ ...step, size: 1, inputs: [blocks], reads: () => readsAll(blocks) });
  const limited = leadingOfEach(name, input, count, limit);

  function* readWaves(): Steps<Layer> {
    const keys = keysOf(limited);
    const blocks: Held[] = [];
    for (let found = 0; found < count && blocks.length < keys.length;) {
      const wave = yield* wait(stage.run(keys.slice(blocks.length, 2 * blocks.length + 1)));
      for (const part of (yield* wait(stage.fetch(wave))).flat()) found += (part as { length: number }).length;
      for (const block of wave) blocks.push(block);
    }
    return joined(heldLayer(name, blocks));
  }
  return input.size === 1 ? limited : stage.isDraft ? joined(limited) : eventually(readWaves());
}
