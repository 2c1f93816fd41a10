// Persisted blocks live for as long as some expression can reach their layer.
import { setImmediate } from "node:timers/promises";
import { MIB } from "../base/sizes.ts";
import type { Executor } from "../executors/executor.ts";
import { type Held, type HeldLayer, heldLayer } from "../graph/layer.ts";
import { collectGarbage } from "../memory/garbage.ts";

/** A full collection takes some milliseconds, which is worth it for this much memory. */
const WORTH_COLLECTING = 64 * MIB;

const registry = new FinalizationRegistry((release: () => void) => release());
let heldBytes = 0;

export function holdWhileReachable(blocks: readonly Held[], executor: Executor): HeldLayer {
  const bytes = blocks.reduce((total, block) => total + block.bytes, 0);
  heldBytes += bytes;
  const layer = heldLayer("persisted", blocks);
  registry.register(layer, () => {
    heldBytes -= bytes;
    executor.release(blocks);
  });
  return layer;
}

/** V8 sees only a few small objects where there are gigabytes of blocks, so it would be slow to notice dead ones. */
export async function releaseUnreachable(): Promise<void> {
  if (heldBytes < WORTH_COLLECTING) return;
  collectGarbage();
  await setImmediate();
}
