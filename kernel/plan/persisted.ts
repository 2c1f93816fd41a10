// Persisted blocks and the results of futures live for as long as some expression can reach their layer.
//
// V8 sees only a few small objects where there may be gigabytes of blocks, so it would be slow to notice dead ones.
// While much is held, a collection is asked for before the store takes fresh pages, and at growing intervals after any
// block was added.
import { MIB } from "../base/sizes.ts";
import type { Executor } from "../executors/executor.ts";
import { type Held, type HeldLayer, heldLayer } from "../graph/layer.ts";
import { memoryLimit } from "../memory/budget.ts";
import { collectGarbage } from "../memory/garbage.ts";

/** A full collection takes some milliseconds, which is worth it for this much memory. */
const WORTH_COLLECTING = 64 * MIB;
/** With a large heap it takes longer, and each millisecond must spare this much in fresh pages. */
const WORTH_A_MILLISECOND = 8 * MIB;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

interface Holding {
  readonly layer: WeakRef<HeldLayer>;
  readonly blocks: readonly Held[];
  readonly bytes: number;
  readonly executor: Executor;
}

const holdings = new Set<Holding>();
const registry = new FinalizationRegistry(release);
/** Whether more has been asked to be persisted since the last collection. */
let isMoreWanted = false;
let heldBytes = 0;
/** The least that was held since the last collection. */
let lowestBytes = 0;
let addedBytes = 0;
let lastCollectionMs = 0;
let timer: NodeJS.Timeout | undefined;

export function holdWhileReachable(blocks: readonly Held[], executor: Executor): HeldLayer {
  const bytes = blocks.reduce((total, block) => total + block.bytes, 0);
  heldBytes += bytes;
  addedBytes += bytes;
  const layer = heldLayer("persisted", blocks);
  const holding = { layer: new WeakRef(layer), blocks, bytes, executor };
  holdings.add(holding);
  registry.register(layer, holding);
  if (heldBytes >= WORTH_COLLECTING && bytes > 0)
    collectAfter(heldBytes > 2 * lowestBytes + 4 * worthCollecting() ? 0 : FIRST_PAUSE_MS);
  return layer;
}

function release(holding: Holding): void {
  if (!holdings.delete(holding)) return;
  heldBytes -= holding.bytes;
  lowestBytes = Math.min(lowestBytes, heldBytes);
  holding.executor.release(holding.blocks);
}

/** The local store asks for a collection when it needs one. A cluster's stores cannot. */
export function prepareToPersist(executor: Executor): void {
  isMoreWanted = true;
  if (executor.isRemote) releaseUnreachable();
}

/** Collects if much was added since the last time, or if memory is getting short. */
export function releaseUnreachable(): void {
  const isShort = isMoreWanted && heldBytes >= memoryLimit() / 4;
  if (heldBytes >= WORTH_COLLECTING && (isShort || addedBytes >= worthCollecting())) collect();
}

function collect(): void {
  lowestBytes = heldBytes;
  addedBytes = 0;
  isMoreWanted = false;
  const start = performance.now();
  collectGarbage();
  lastCollectionMs = performance.now() - start;
  for (const holding of holdings) if (!holding.layer.deref()) release(holding);
}

function worthCollecting(): number {
  return Math.max(WORTH_COLLECTING, Math.min(lastCollectionMs * WORTH_A_MILLISECOND, memoryLimit() / 16));
}

function collectAfter(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (heldBytes < WORTH_COLLECTING) return;
    collect();
    collectAfter(Math.min(Math.max(2 * ms, FIRST_PAUSE_MS), LONGEST_PAUSE_MS));
  }, ms).unref();
}
