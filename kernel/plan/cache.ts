// A function that draws random numbers or reads a clock must still give one value a row, however often and by whichever
// plan it is computed. So each block of its results is held once it has been computed, for as long as its node is reachable.
import { type Steps, wait } from "../base/eventually.ts";
import type { Executor } from "../executors/executor.ts";
import { type Held, heldLayer, type Key, keysOf, type Layer, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { inputsFirst } from "../graph/walk.ts";
import { createTasks } from "../scheduler/tasks.ts";
import { isRepeatable } from "../shipping/repeatable.ts";
import { type Expr, type Rules, standingFor } from "./expr.ts";
import { lower } from "./lower.ts";
import { optimize, rebuilt } from "./optimize.ts";
import { holdWhileReachable } from "./persisted.ts";
import type { Stage } from "./stage.ts";

/** How a node's results are cached. */
export interface Caching {
  /** What is computed and held. It is planned by itself, so no reader's filter or limit changes it. */
  readonly expr: Expr;
  /** Blocks that were held under another type are dropped, unless there is `widen`. */
  readonly type: string;
  /** Converts those of the blocks that have an earlier, narrower type. */
  readonly widen?: (blocks: Layer) => Layer;
  /** Whether blocks from separate computations fit together. If not, the first that is needed brings all the others. */
  readonly isByBlock: boolean;
  /** What stands for the node, given the blocks of `expr`. */
  read(blocks: Layer): Expr;
}

interface Entry {
  readonly type: string;
  /** Whether some blocks have an earlier type. */
  readonly isWidened?: boolean;
  /** With holes for those that no computation has needed yet. */
  readonly blocks: Held[];
  /** The blocks are released when these become unreachable. */
  readonly owners: Layer[];
}

/** Belongs to one call of a method such as `map`. The nodes that stand for that call share it. */
export class ResultCache<Node extends Expr = never> {
  entry: Entry | undefined;
  readonly #functions: readonly object[];

  /** @param user Its functions are those that the node calls. */
  constructor(
    user: readonly unknown[],
    readonly caching: (node: Node) => Caching,
  ) {
    this.#functions = user.filter((value) => typeof value === "function");
  }

  /** A function's helpers may be declared or changed after it is given, so this is asked at each computation. */
  get isNeeded(): boolean {
    return this.entry !== undefined || !this.#functions.every(isRepeatable);
  }
}

export const READ_CACHE = defineOperation<undefined>("read-cache", ({ inputs }) => inputs[0]);

interface Unfilled {
  readonly entry: Entry;
  readonly source: Layer;
  readonly isByBlock: boolean;
}

/** The caches that one attempt at a computation reads. */
export class Caches {
  /** By the layer of the entry's blocks. */
  readonly #unfilled = new Map<Layer, Unfilled>();

  /** @param run Computes blocks that outlive the attempt. It calls `fill` first. */
  constructor(
    private readonly executor: Executor,
    private readonly run: (keys: readonly Key[]) => Steps<Held[]>,
  ) {}

  /** The plan with each function that is not repeatable replaced by a reader of its cache. */
  *substitute(roots: readonly Expr[], stage: Stage, rules?: Rules): Steps<readonly Expr[]> {
    const nodes = inputsFirst(roots);
    const cached = new Set(nodes.filter((node) => node.cache?.isNeeded));
    if (cached.size === 0) return roots;
    const replaced = new Map<Expr, Expr>();
    const replacementOf = (node: Expr): Expr => replaced.get(node) as Expr;
    for (const node of nodes) {
      const same = rebuilt(node, node.inputs.map(replacementOf));
      replaced.set(node, cached.has(node) ? yield* this.#reader(same, node.cache as ResultCache, stage, rules) : same);
    }
    return roots.map(replacementOf);
  }

  /** Computes the missing blocks that the keys need. */
  *fill(keys: readonly Key[]): Steps<void> {
    if (this.#unfilled.size === 0) return;
    const needed = new Map<Unfilled, Key[]>();
    for (const { layer, index } of createTasks(keys).tasks) {
      const cache = this.#unfilled.get(layer);
      if (!cache) continue;
      if (!needed.has(cache)) needed.set(cache, cache.isByBlock ? [] : keysOf(cache.source));
      if (cache.isByBlock) needed.get(cache)?.push({ layer: cache.source, index });
    }
    for (const [{ entry }, wanted] of needed) {
      const missing = wanted.filter(({ index }) => !entry.blocks[index]);
      if (missing.length === 0) continue;
      const blocks = yield* this.run(missing);
      // Another computation may have made the same block meanwhile. The first one counts.
      const isLate = missing.map(({ index }) => index in entry.blocks);
      missing.forEach(({ index }, at) => (entry.blocks[index] ??= blocks[at]));
      this.executor.release(blocks.filter((_, at) => isLate[at]));
      entry.owners.push(
        holdWhileReachable(
          blocks.filter((_, at) => !isLate[at]),
          this.executor,
        ),
      );
    }
  }

  *#reader(node: Expr, cache: ResultCache, stage: Stage, rules?: Rules): Steps<Expr> {
    const caching = standingFor(node, () => cache.caching(node as never));
    const { expr, type, isByBlock, widen } = caching;
    if (widen && cache.entry && cache.entry.type !== type) cache.entry = { ...cache.entry, type, isWidened: true };
    const read = (blocks: Layer): Expr =>
      standingFor(node, () => caching.read(widen && cache.entry?.isWidened ? widen(blocks) : blocks));
    const { entry: old } = cache;
    // `includes` sees the holes.
    if (old?.type === type && !old.blocks.includes(undefined as never)) return read(this.#layerOf(node, old));

    const [source] = yield* wait(lower(optimize([expr], rules), stage));
    if (cache.entry?.type !== type || cache.entry.blocks.length !== source.size)
      cache.entry = { type, blocks: new Array<Held>(source.size), owners: [] };
    const held = this.#layerOf(node, cache.entry);
    this.#unfilled.set(held, { entry: cache.entry, source, isByBlock });
    // Nodes may look at the blocks of a held layer while they are lowered, so one with holes is put behind tasks.
    return read(
      taskLayer({ name: node.name, size: held.size, inputs: [held], operation: READ_CACHE, params: undefined }),
    );
  }

  /** The layer keeps the blocks alive, even if the cache drops them. */
  #layerOf({ name }: Expr, { blocks, owners }: Entry): Layer {
    return Object.assign(heldLayer(name, blocks), { owners });
  }
}
