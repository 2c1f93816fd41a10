// Records what every cell or script runs, for timelines and the dashboard.
import type { Activity, TimelineView } from "../base/views.ts";
import { now } from "../diagnostics/recorder.ts";
import { ResourceRecorder } from "../diagnostics/resources.ts";
import { RunWatch } from "../report/activity.ts";
import { resourceGauges } from "../report/profile.ts";
import { TimelineBuilder } from "../report/timeline.ts";
import { type FinishedTasks, listeners, type RunInfo } from "../scheduler/events.ts";
import { runtime } from "./runtime.ts";

/** The dashboard asks several times a second, and has about this many pixels to fill. */
const LIVE_BARS = 4000;
const SAMPLE_SECONDS = 0.1;

/** It costs nothing until a computation starts. */
export class Recording {
  readonly #resources = new ResourceRecorder(runtime.store, { dt: SAMPLE_SECONDS });
  #builder: TimelineBuilder | undefined;
  #watch: RunWatch | undefined;
  readonly #listening = listeners.add({
    runStarted: (run) => this.#start(run),
    tasksStarted: (run, tasks, worker) => this.#watching(run)?.started(tasks, worker),
    tasksFinished: (run, finished) => this.#record(run, finished),
    runEnded: (run, failure) => this.#watching(run)?.ended(failure),
  });

  get taskCount(): number {
    return this.#builder?.taskCount ?? 0;
  }

  timeline(mostBars?: number): TimelineView | null {
    return this.#builder?.view(resourceGauges(this.#resources.results), mostBars) ?? null;
  }

  activity(): Activity | null {
    return this.#watch ? { ...this.#watch.look(), timeline: this.timeline(LIVE_BARS) as TimelineView } : null;
  }

  stop(): void {
    this.#listening[Symbol.dispose]();
    this.#resources.unregister();
  }

  #start(run: RunInfo): void {
    this.#builder ??= new TimelineBuilder(now() * 1000);
    this.#resources.register();
    this.#watch = new RunWatch(run);
  }

  #watching({ id }: RunInfo): RunWatch | undefined {
    return this.#watch?.id === id ? this.#watch : undefined;
  }

  #record(run: RunInfo, { tasks, worker, times }: FinishedTasks): void {
    this.#watching(run)?.finished(tasks.length, worker);
    tasks.forEach(({ layer, index }, at) =>
      this.#builder?.add(worker, layer.name, layer.size > 1 ? index : -1, times[at], times[at + 1]),
    );
  }
}
