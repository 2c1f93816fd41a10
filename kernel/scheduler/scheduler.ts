// Gives the ready tasks of every run to idle lanes, in turn, and ends each run exactly once.
//
// A run that fails starts no more jobs and interrupts its others. It settles only when they all have, so that its blocks
// are freed after their last possible write. A task whose worker dies is tried again, alone, and then named.
import { DaskError, Disproved, Stopped } from "../base/errors.ts";
import { citeOrigin } from "../base/origin.ts";
import { keyName } from "../graph/layer.ts";
import type { Block } from "./block.ts";
import type { Listeners } from "./events.ts";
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
  failure?: { readonly error: unknown; readonly task?: Task };
}

export class Scheduler {
  /** In turn order: a run that was just served goes last. */
  readonly #entries = new Set<Entry>();
  readonly #listeners: Listeners;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  get isIdle(): boolean {
    return this.#entries.size === 0;
  }

  /** Computes the graph's outputs. The caller releases the blocks. */
  async submit(graph: TaskGraph, lanes: Lanes, signal: AbortSignal): Promise<Block[]> {
    signal.throwIfAborted();
    let abort = (): void => {};
    try {
      return await new Promise((resolve, reject) => {
        const entry = { run: new Run(graph, lanes.isInline), lanes, busy: new Set<number>(), resolve, reject };
        abort = () => this.#fail(entry, signal.reason);
        signal.addEventListener("abort", abort);
        this.#entries.add(entry);
        this.#listeners.emit((listener) => listener.runStarted?.(entry.run));
        this.#settleIfOver(entry);
        this.#dispatch();
      });
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  /** Ends the runs that will never hear from their jobs again. No lane may still be running. */
  abandon(): void {
    for (const entry of this.#entries) {
      entry.busy.clear();
      this.#fail(entry, new Stopped());
    }
  }

  #dispatch(): void {
    for (const entry of [...this.#entries]) {
      while (entry.run.hasReadyTasks && !entry.failure) {
        const lane = entry.run.nextLane(entry.lanes);
        if (lane === undefined) break;
        this.#startJob(entry, lane);
      }
    }
  }

  #startJob(entry: Entry, lane: number): void {
    this.#entries.delete(entry);
    this.#entries.add(entry);
    entry.busy.add(lane);
    const job = entry.run.nextJob(entry.lanes, lane);
    void entry.lanes
      .run(lane, job)
      .catch((error: unknown): JobResult => ({ blocks: [], times: [], failure: { error } }))
      .then((result) => this.#endJob(entry, lane, job, result));
    this.#listeners.emit((listener) => listener.tasksStarted?.(entry.run, job, lane));
  }

  #endJob(entry: Entry, lane: number, job: Task[], { blocks, times, failure, death }: JobResult): void {
    const { run } = entry;
    if (!this.#entries.has(entry)) return blocks.forEach((block) => block.release());
    entry.busy.delete(lane);
    const wasQuick = blocks.length === job.length && times[blocks.length] - times[0] < JOB_BUDGET_MS;
    const released = run.endJob(job, blocks, wasQuick);
    if (blocks.length > 0) {
      const finished = { tasks: job.slice(0, blocks.length), worker: lane, times, results: blocks };
      this.#listeners.emit((listener) => listener.tasksFinished?.(run, finished));
    }
    if (released.length > 0) this.#listeners.emit((listener) => listener.resultsReleased?.(run, released));
    if (failure) this.#retryOrFail(entry, job[blocks.length], failure.error);
    if (death) this.#blame(entry, job, death);
    this.#settleIfOver(entry);
    this.#dispatch();
  }

  #retryOrFail(entry: Entry, task: Task, error: unknown): void {
    const retries = (task.layer.kind === "tasks" && task.layer.retries) || 0;
    if (error instanceof Stopped || error instanceof Disproved || task.failures++ >= retries)
      this.#fail(entry, error, task);
  }

  #blame(entry: Entry, job: Task[], death: Error): void {
    for (const task of job) task.deaths++;
    const [task] = job;
    if (task.deaths < MOST_DEATHS) return;
    const message = `Task ${keyName(task)} ended its worker ${task.deaths} times: ${death.message}`;
    this.#fail(entry, new DaskError(message, { cause: death }), task);
  }

  #fail(entry: Entry, error: unknown, task?: Task): void {
    if (!entry.failure) {
      entry.failure = { error: task ? citeOrigin(error, task.layer.origin, keyName(task)) : error, task };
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
    this.#listeners.emit((listener) => listener.runEnded?.(run, failure));
  }
}
