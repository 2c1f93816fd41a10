// What every executor tells those who watch: progress bars, profilers and the editor.
import type { Key } from "../graph/layer.ts";

export interface TaskInfo extends Key {
  /** Its position in its run's `tasks`. */
  readonly place: number;
  readonly state: "waiting" | "running" | "done";
}

/** One static graph that is being computed. A computation has one for each of its stages. */
export interface RunInfo {
  readonly id: number;
  /** Every block that the run makes or reads. Each keeps its identity in all of the run's events. */
  readonly tasks: readonly TaskInfo[];
  /** How many of those must be computed. */
  readonly total: number;
  readonly done: number;
  /** Whether its tasks run on the thread that hears of them. */
  readonly isInline: boolean;
}

/** Tasks that one worker ran one after another. */
export interface FinishedTasks {
  readonly tasks: readonly TaskInfo[];
  readonly worker: number;
  /** Milliseconds since 1970: task `i` ran from `times[i]` to `times[i + 1]`. */
  readonly times: readonly number[];
  /** The size of each task's result. */
  readonly results: readonly { readonly bytes: number }[];
}

/** Events come a job at a time, so a listener costs little however small the tasks are. */
export interface Listener {
  runStarted?(run: RunInfo): void;
  /** Those that neither finish nor fail are handed out again later. */
  tasksStarted?(run: RunInfo, tasks: readonly TaskInfo[], worker: number): void;
  tasksFinished?(run: RunInfo, finished: FinishedTasks): void;
  /** The run needs these results no more. Those still unreleased when it ends are its outputs. */
  resultsReleased?(run: RunInfo, tasks: readonly TaskInfo[]): void;
  runEnded?(run: RunInfo, failure?: { readonly error: unknown; readonly task?: TaskInfo }): void;
}

export class Listeners {
  readonly #listeners = new Set<Listener>();

  add(listener: Listener): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  /** A listener's error surfaces by itself, and leaves the computation alone. */
  emit(notify: (listener: Listener) => void): void {
    for (const listener of this.#listeners) {
      try {
        notify(listener);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/** The listeners of this process. */
export const listeners = new Listeners();
