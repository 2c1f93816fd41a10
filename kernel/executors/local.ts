// This process's block store, scheduler and worker threads.
import type { SchedulerName } from "../base/config.ts";
import type { Progress } from "../base/messages.ts";
import type { Held, Key } from "../graph/layer.ts";
import { collectGarbage } from "../memory/garbage.ts";
import { SlabPool } from "../memory/slabs.ts";
import type { Block } from "../scheduler/block.ts";
import { Scheduler } from "../scheduler/scheduler.ts";
import { createTasks } from "../scheduler/tasks.ts";
import type { Executor } from "./executor.ts";
import { InlineLane } from "./inline.ts";
import { load } from "./stored.ts";
import { ThreadLanes, ThreadPool } from "./threads.ts";

/** Empty slabs are kept this long, since the next computation would pay for fresh pages. */
const IDLE_MS = 3000;

export class LocalRuntime {
  readonly listeners = new Set<(progress: Progress) => void>();
  readonly #slabs = new SlabPool();
  #threads = new ThreadPool(this.#slabs);
  #scheduler = this.#newScheduler();
  #tidying: NodeJS.Timeout | undefined;

  executor(name: SchedulerName, workers: number): Executor {
    const isThreaded = name === "threads";
    return {
      workers: isThreaded ? workers : 1,
      run: (keys, signal) => this.#run(keys, signal, isThreaded ? workers : undefined),
      fetch: (blocks) => Promise.all(blocks.map((block) => load((block as Block).stored, this.#slabs.slabs))),
      release: (blocks) => this.#release(blocks),
    };
  }

  startWorkers(count: number): void {
    for (let lane = 0; lane < count; lane++) this.#threads.thread(lane);
  }

  /** Starts afresh after this thread was interrupted at an arbitrary point. Persisted blocks stay. */
  reset(): void {
    const scheduler = this.#scheduler;
    const ended = [...this.#threads.threads.values()].map((thread) => thread.end());
    void Promise.all(ended).then(() => scheduler.abandon());
    this.#threads = new ThreadPool(this.#slabs);
    this.#scheduler = this.#newScheduler();
  }

  #newScheduler(): Scheduler {
    return new Scheduler((progress) => this.listeners.forEach((listener) => listener(progress)));
  }

  async #run(keys: readonly Key[], signal: AbortSignal, threads: number | undefined): Promise<Held[]> {
    const graph = createTasks(keys);
    const lanes = threads ? new ThreadLanes(this.#threads, threads, graph.tasks) : new InlineLane(this.#slabs);
    try {
      return await this.#scheduler.submit(graph, lanes, signal);
    } finally {
      this.#tidyLater();
    }
  }

  #release(blocks: readonly Held[]): void {
    for (const block of blocks) (block as Block).release();
    this.#tidyLater();
  }

  #tidyLater(): void {
    this.#tidying ??= setTimeout(() => this.#tidy(), IDLE_MS).unref();
    this.#tidying.refresh();
  }

  /** A slab goes back to the system only when every thread has dropped it and collected garbage. */
  #tidy(): void {
    if (!this.#scheduler.isIdle) return;
    if (this.#slabs.dropEmptySlabs()) collectGarbage();
    for (const thread of this.#threads.threads.values()) thread.tidy();
  }
}
