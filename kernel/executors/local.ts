// This process's block store, scheduler and workers.
import { isMainThread } from "node:worker_threads";
import { config, type SchedulerName } from "../base/config.ts";
import { DaskError } from "../base/errors.ts";
import { allOf } from "../base/eventually.ts";
import { citeOrigin } from "../base/origin.ts";
import { formatBytes } from "../base/sizes.ts";
import { useMemory } from "../compute/runtime/runtime.ts";
import type { Held, Key } from "../graph/layer.ts";
import { affordableWorkers, largestBlock, memoryLimit, workerHeapMib } from "../memory/budget.ts";
import { fitInProcess, heapShareMib } from "../memory/electron.ts";
import { collectGarbage } from "../memory/garbage.ts";
import { dropLibraries } from "../memory/libraries.ts";
import { BlockStore } from "../memory/store.ts";
import { privateWorkspace } from "../memory/tree.ts";
import { Block } from "../scheduler/block.ts";
import { listeners } from "../scheduler/events.ts";
import { Scheduler } from "../scheduler/scheduler.ts";
import { createTasks, type Task } from "../scheduler/tasks.ts";
import { Child } from "./child.ts";
import type { Abroad, Executor, OwnExecutor } from "./executor.ts";
import { InlineLane, THIS_THREAD } from "./inline.ts";
import { Outbox } from "./outbox.ts";
import { PoolLanes, WorkerPool } from "./pool.ts";
import { releaseKeptFor } from "./steps.ts";
import { load } from "./stored.ts";
import { Thread } from "./thread.ts";

export type WorkerKind = "threads" | "processes";

/** Empty slabs are kept this long, since the next computation would pay for fresh pages. */
const IDLE_MS = 3000;

/** With more homes of threads that have ended, the empty ones are dropped without waiting for that. */
const MOST_IDLE_ORPHANS = 3;

export class LocalRuntime {
  readonly store = new BlockStore(
    () => this.#tidyThreads(),
    () => this.reclaim?.(),
  );
  /** Those that may have workers. */
  readonly #pools = new Set<WorkerPool>();
  readonly #shared = { threads: this.#newPool("threads"), processes: this.#newPool("processes") };
  #scheduler = new Scheduler(listeners);
  #tidying: NodeJS.Timeout | undefined;

  /** @param reclaim Releases the blocks that the program can no longer reach. */
  constructor(readonly reclaim?: () => void) {}

  /** An executor on the workers that all computations share. */
  executor(name: SchedulerName, workers: number): Executor {
    return name === "threads" || name === "processes"
      ? this.#executor(this.#shared[name], workers)
      : this.#executor(undefined, 1);
  }

  ownExecutor(kind: WorkerKind, workers: number): OwnExecutor {
    const pool = this.#newPool(kind);
    const endWorkers = (): Promise<void> => {
      this.#pools.delete(pool);
      return pool.end().then(() => this.#tidyLater());
    };
    const limitedTo = (count: number): Executor => this.#executor(pool, Math.min(count, workers));
    return { ...limitedTo(workers), limitedTo, startWorkers: () => this.#start(pool, workers), endWorkers };
  }

  startWorkers(kind: WorkerKind, count: number): void {
    this.#start(this.#shared[kind], count);
  }

  #start(pool: WorkerPool, count: number): void {
    const workers = affordableWorkers(count);
    this.#use(pool, workers);
    for (let lane = 0; lane < workers; lane++) pool.worker(lane);
  }

  #use(pool: WorkerPool, workers: number): void {
    this.#pools.add(pool);
    pool.size = Math.max(pool.size, workers);
  }

  /** Starts afresh after this thread was interrupted at an arbitrary point. Held blocks and idle workers stay. */
  reset(): void {
    const scheduler = this.#scheduler;
    this.#scheduler = new Scheduler(listeners);
    const ended = [...this.#pools].flatMap(({ workers }) =>
      [...workers].filter(([, worker]) => worker.isBusy).map(([lane, worker]) => (workers.delete(lane), worker.end())),
    );
    void Promise.all(ended).then(() => scheduler.abandon());
  }

  #newPool(kind: WorkerKind): WorkerPool {
    return new WorkerPool((size) => (kind === "threads" ? this.#newThread(size) : undefined) ?? new Child(this.store));
  }

  /** Gives nothing if this process has no room for another thread. A child process then takes its place. */
  #newThread(poolSize: number): Thread | undefined {
    const orphans = (): number => [...this.store.homes.keys()].filter(({ isDead }) => isDead).length;
    if (orphans() > MOST_IDLE_ORPHANS) this.store.dropEmptySlabs();
    const usualSize = affordableWorkers(config.get("num-workers"));
    const heapMib = Math.min(workerHeapMib(), heapShareMib(Math.max(poolSize, usualSize)));
    const workers = [...this.#pools].flatMap((pool) => [...pool.workers.values()]);
    const heaps = workers.flatMap((worker) => (worker instanceof Thread && !worker.isDead ? worker.heapMib : []));
    return fitInProcess([...heaps, heapMib], orphans()) ? new Thread(this.store, heapMib) : undefined;
  }

  #executor(pool: WorkerPool | undefined, wanted: number): Executor {
    const workers = affordableWorkers(wanted);
    const fetch = (block: Held): unknown => load((block as Block).stored, this.store.slabs, privateWorkspace);
    return {
      workers,
      run: (keys, signal, options) => this.#run(keys, signal, pool, workers, options?.outbox),
      fetch: (blocks) => allOf(blocks.map(fetch)),
      release: (blocks) => {
        for (const block of blocks) (block as Block).release();
        this.#tidyLater();
      },
    };
  }

  async #run(
    keys: readonly Key[],
    signal: AbortSignal,
    pool: WorkerPool | undefined,
    workers: number,
    shared?: Outbox,
  ): Promise<Held[]> {
    const graph = createTasks(keys);
    checkBlocksFit(graph.tasks);
    for (const task of graph.tasks) {
      const held = task.layer.kind === "held" ? task.layer.blocks[task.index] : undefined;
      if (held && !(held instanceof Block)) task.block = new Block(await (held as Abroad).download(), this.store);
    }
    const outbox = shared ?? new Outbox();
    this.store.workers = Math.max(workers, this.#scheduler.isIdle ? 1 : this.store.workers);
    if (pool) this.#use(pool, workers);
    try {
      const lanes = pool ? new PoolLanes(pool, this.store, workers, outbox, graph.tasks) : new InlineLane(this.store);
      return await this.#scheduler.submit(graph, lanes, signal);
    } finally {
      if (!shared) outbox.close();
      if (!pool) releaseKeptFor(graph.tasks);
      this.#tidyLater();
    }
  }

  #tidyLater(): void {
    this.#tidying ??= setTimeout(() => {
      if (!this.#scheduler.isIdle) return;
      // On a worker, the task that made this computation may still be running.
      if (isMainThread && dropLibraries()) collectGarbage();
      if (!this.store.dropEmptySlabs()) this.#tidyThreads();
    }, IDLE_MS).unref();
    this.#tidying.refresh();
  }

  /** A slab goes back to the system only when every thread has dropped it and collected garbage. */
  #tidyThreads(): void {
    if (isMainThread) useMemory(this.store.homes.get(THIS_THREAD)?.memory);
    for (const { workers } of this.#pools) for (const worker of workers.values()) worker.tidy();
  }
}

function checkBlocksFit(tasks: readonly Task[]): void {
  const largest = largestBlock();
  for (const { layer } of tasks) {
    if (layer.kind !== "tasks" || !layer.blockBytes || layer.blockBytes <= largest) continue;
    const problem = `A block of ${layer.name} takes ${formatBytes(layer.blockBytes)}`;
    const limit = `a memory limit of ${formatBytes(memoryLimit())} has room for blocks of ${formatBytes(largest)}`;
    throw citeOrigin(
      new DaskError(`${problem}, and ${limit}. ${layer.advice?.(largest) ?? "Use smaller chunks."}`),
      layer.origin,
    );
  }
}
