import type { Listener } from "../scheduler/events.ts";
import { blockOf, keyOf } from "./names.ts";
import { Recorder } from "./recorder.ts";

export interface TaskRecord {
  readonly key: string;
  /** The name of its layer. */
  readonly name: string;
  /** Seconds since 1970. */
  readonly start: number;
  readonly end: number;
  readonly worker: number;
}

interface Job {
  readonly names: readonly string[];
  readonly blocks: readonly number[];
  readonly worker: number;
  readonly times: readonly number[];
}

/** Records when and where each task ran. */
export class TaskRecorder extends Recorder {
  #jobs: Job[] = [];
  #records: TaskRecord[] = [];

  /** In the order in which the tasks were reported. Records are made only now, so watching costs next to nothing. */
  get results(): TaskRecord[] {
    for (const { names, blocks, worker, times } of this.#jobs.splice(0)) {
      names.forEach((name, at) => {
        this.#records.push({
          key: keyOf(name, blocks[at]),
          name,
          start: times[at] / 1000,
          end: times[at + 1] / 1000,
          worker,
        });
      });
    }
    return this.#records;
  }

  clear(): void {
    [this.#jobs, this.#records] = [[], []];
  }

  /** @internal */
  protected start(): Listener {
    return {
      tasksFinished: (_, { tasks, worker, times }) =>
        void this.#jobs.push({
          names: tasks.map(({ layer }) => layer.name),
          blocks: tasks.map(blockOf),
          worker,
          times,
        }),
    };
  }
}
