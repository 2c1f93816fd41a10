// Records what one cell runs, for its timeline and the dashboard. It costs nothing until a computation starts.
import type { Activity, TimelineView } from "../base/views.ts";
import { blockOf } from "../diagnostics/names.ts";
import { now } from "../diagnostics/recorder.ts";
import { ResourceRecorder } from "../diagnostics/resources.ts";
import { type Key, keyName } from "../graph/layer.ts";
import { RunWatch } from "../report/activity.ts";
import { resourceGauges } from "../report/profile.ts";
import { TimelineBuilder } from "../report/timeline.ts";
import { type FinishedTasks, listeners, type RunInfo } from "../scheduler/events.ts";
import { runtime } from "./runtime.ts";

/** The dashboard asks several times a second, and has about this many pixels to fill. */
const LIVE_BARS = 4000;
const SAMPLE_SECONDS = 0.1;
/** The last run's graph is kept for a dashboard that opens later, if drawing it takes no time to speak of. */
const CHEAP_TO_DRAW = 2000;

export class Recording {
  readonly #resources = new ResourceRecorder(runtime.store, { dt: SAMPLE_SECONDS });
  readonly #workers = new Map<number, { worker: number; task: string | null; done: number }>();
  /** The cell's runs that have not ended. Those of futures may outlast it. */
  readonly #open = new Set<number>();
  /** Of the runs since there last was none. */
  #progress = { done: 0, total: 0, hasFailed: false };
  #builder: TimelineBuilder | undefined;
  #latest: RunWatch | undefined;
  #isOver = false;
  readonly #listening = listeners.add({
    runStarted: (run) => this.#isOver || this.#startRun(run),
    tasksStarted: ({ id }, [first], worker) => this.#open.has(id) && this.#noteWorker(worker, keyName(first), 0),
    tasksFinished: ({ id }, finished) => this.#open.has(id) && this.#record(finished),
    runEnded: ({ id }, failure) => this.#open.delete(id) && this.#endRun(id, failure),
  });

  get hasRun(): boolean {
    return this.#builder !== undefined;
  }

  get taskCount(): number {
    return this.#builder?.taskCount ?? 0;
  }

  timeline(mostBars?: number): TimelineView | null {
    return this.#builder?.view(resourceGauges(this.#resources.results), mostBars) ?? null;
  }

  activity(): Activity | null {
    if (!this.#latest) return null;
    const { done, total, hasFailed } = this.#progress;
    return {
      run: this.#latest.id,
      state: this.#open.size > 0 ? "running" : hasFailed ? "failed" : "done",
      done,
      total,
      workers: [...this.#workers.values()].sort((a, b) => a.worker - b.worker),
      timeline: this.timeline(LIVE_BARS) as TimelineView,
      ...this.#latest.look(),
    };
  }

  /** Runs that are under way are still followed to their end. */
  stop(): void {
    this.#isOver = true;
    this.#resources.unregister();
    if (this.#open.size > 0) return;
    this.#listening[Symbol.dispose]();
    if (this.#latest && this.#latest.size <= CHEAP_TO_DRAW) this.#latest.look();
  }

  #startRun(run: RunInfo): void {
    this.#builder ??= new TimelineBuilder(now() * 1000);
    // This process says nothing of the load on a cluster.
    if (!("isRemote" in run)) this.#resources.register();
    if (this.#open.size === 0) this.#progress = { done: 0, total: 0, hasFailed: false };
    this.#open.add(run.id);
    this.#progress.total += run.total;
    this.#latest = new RunWatch(run);
  }

  #record({ tasks, worker, times }: FinishedTasks): void {
    this.#noteWorker(worker, null, tasks.length);
    this.#progress.done += tasks.length;
    tasks.forEach((task, at) => this.#builder?.add(worker, task.layer.name, blockOf(task), times[at], times[at + 1]));
  }

  #noteWorker(worker: number, task: string | null, finished: number): void {
    this.#workers.set(worker, { worker, task, done: (this.#workers.get(worker)?.done ?? 0) + finished });
  }

  #endRun(id: number, failure: { readonly task?: Key } | undefined): void {
    this.#progress.hasFailed ||= failure !== undefined;
    if (this.#latest?.id === id) this.#latest.end(failure?.task);
    if (this.#open.size > 0) return;
    for (const worker of this.#workers.values()) worker.task = null;
    if (this.#isOver) this.stop();
  }
}
