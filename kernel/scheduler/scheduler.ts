// Gives the ready tasks of every run to idle lanes, and ends each run exactly once.
//
// A run that fails starts no more jobs and interrupts its others. It settles only when they all have, so that its blocks
// are freed after their last possible write. A task whose worker dies is tried again, alone, and then named.
import { DaskError } from "../base/errors.ts";
import type { Progress } from "../base/messages.ts";
import { citeOrigin } from "../base/origin.ts";
import type { Block } from "./block.ts";
import { JOB_BUDGET_MS, type JobResult, type Lanes } from "./lane.ts";
import { Run } from "./run.ts";
import type { Task, TaskGraph } from "./tasks.ts";

const MOST_DEATHS = 3;

interface Entry {
  readonly run: Run;
  readonly lanes: Lanes;
  readonly busy: Set<number>;
  readonly resolve: (blocks: Block[]) => void;
  readonly reject: (error: unknown) => void;
  failure?: { readonly error: unknown };
}

export class Scheduler {
  /** In turn order: a run that was just served goes last. */
  readonly #entries = new Set<Entry>();
  readonly #report: (progress: Progress) => void;

  constructor(report: (progress: Progress) => void) {
    this.#report = report;
  }

  get isIdle(): boolean {
    return this.#entries.size === 0;
  }

  /** Computes the graph's outputs. The caller releases the blocks. */
  async submit(graph: TaskGraph, lanes: Lanes, signal: AbortSignal): Promise<Block[]> {
    let abort = (): void => {};
    try {
      signal.throwIfAborted();
      return await new Promise((resolve, reject) => {
        const entry = { run: new Run(graph), lanes, busy: new Set<number>(), resolve, reject };
        abort = () => this.#fail(entry, signal.reason);
        signal.addEventListener("abort", abort);
        this.#entries.add(entry);
        this.#report({ done: 0, total: entry.run.total, name: graph.tasks[0]?.layer.name ?? "" });
        this.#settleIfOver(entry);
        this.#dispatch();
      });
    } finally {
      signal.removeEventListener("abort", abort);
      lanes.close();
    }
  }

  /** Frees the blocks of runs that will never hear from their jobs again. No lane may still be running. */
  abandon(): void {
    for (const { run } of this.#entries) run.close();
    this.#entries.clear();
  }

  #dispatch(): void {
    for (const entry of [...this.#entries]) {
      for (let lane = 0; lane < entry.lanes.count && entry.run.hasReadyTasks && !entry.failure; lane++) {
        if (entry.lanes.isIdle(lane)) this.#startJob(entry, lane);
      }
    }
  }

  #startJob(entry: Entry, lane: number): void {
    this.#entries.delete(entry);
    this.#entries.add(entry);
    entry.busy.add(lane);
    const job = entry.run.nextJob(entry.lanes.count);
    const start = performance.now();
    void entry.lanes
      .run(lane, job)
      .catch((error: unknown): JobResult => ({ blocks: [], failure: { error } }))
      .then((result) => this.#endJob(entry, lane, job, result, performance.now() - start));
  }

  #endJob(entry: Entry, lane: number, job: Task[], { blocks, failure, death }: JobResult, elapsed: number): void {
    const { run } = entry;
    if (!this.#entries.has(entry)) return;
    entry.busy.delete(lane);
    run.endJob(job, blocks, blocks.length === job.length && elapsed < 2 * JOB_BUDGET_MS);
    if (failure) this.#fail(entry, failure.error, job[blocks.length]);
    else if (death) this.#blame(entry, job, death);
    else this.#settleIfOver(entry);
    this.#dispatch();
    if (blocks.length > 0 && !entry.failure) {
      this.#report({ done: run.done, total: run.total, name: job[blocks.length - 1].layer.name });
    }
  }

  #blame(entry: Entry, job: Task[], death: Error): void {
    for (const task of job) task.deaths++;
    const [{ layer, index, deaths }] = job;
    if (deaths < MOST_DEATHS) return this.#settleIfOver(entry);
    const message = `Task ${index} of "${layer.name}" ended its worker ${deaths} times: ${death.message}`;
    this.#fail(entry, new DaskError(message, { cause: death }), job[0]);
  }

  #fail(entry: Entry, error: unknown, task?: Task): void {
    if (!entry.failure) {
      entry.failure = { error: citeOrigin(error, task?.layer.origin) };
      for (const lane of entry.busy) entry.lanes.interrupt(lane);
    }
    this.#settleIfOver(entry);
  }

  #settleIfOver(entry: Entry): void {
    const { run, failure } = entry;
    if (entry.busy.size > 0 || (!failure && run.done < run.total) || !this.#entries.delete(entry)) return;
    if (failure) entry.reject(failure.error);
    else entry.resolve(run.takeOutputs());
    run.close();
  }
}
