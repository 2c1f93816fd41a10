import type { Listener, RunInfo } from "../scheduler/events.ts";
import { keyOf, type Names, namesOf } from "./names.ts";
import { now, Recorder } from "./recorder.ts";

export interface CacheRecord {
  readonly key: string;
  readonly name: string;
  /** The size of the result's arrays. */
  readonly bytes: number;
  /** When the result was stored, in seconds since 1970. */
  readonly cacheTime: number;
  /** When its last reader ended or, for what was asked for, when its run did. */
  readonly freeTime: number;
}

interface Stored extends Names {
  /** Positions in the run's tasks. */
  readonly places: readonly number[];
  readonly bytes: readonly number[];
  readonly time: number;
}

interface RunLog {
  readonly stored: Stored[];
  /** By position, or 0. */
  readonly freeTimes: Float64Array;
  readonly end: number;
}

/** Records how long each result was held. */
export class CacheRecorder extends Recorder {
  #ended: RunLog[] = [];
  #records: CacheRecord[] = [];

  /** Those of the runs that have ended. */
  get results(): CacheRecord[] {
    for (const { stored, freeTimes, end } of this.#ended.splice(0)) {
      for (const { names, blocks, places, bytes, time } of stored) {
        names.forEach((name, at) => {
          const freeTime = freeTimes[places[at]] || end;
          this.#records.push({ key: keyOf(name, blocks[at]), name, bytes: bytes[at], cacheTime: time, freeTime });
        });
      }
    }
    return this.#records;
  }

  clear(): void {
    [this.#ended, this.#records] = [[], []];
  }

  /** @internal */
  protected start(): Listener {
    const logs = new Map<RunInfo, RunLog>();
    return {
      runStarted: (run) => void logs.set(run, { stored: [], freeTimes: new Float64Array(run.tasks.length), end: 0 }),
      tasksFinished(run, { tasks, results }) {
        const [places, bytes] = [tasks.map((task) => task.place), results.map((result) => result.bytes)];
        logs.get(run)?.stored.push({ ...namesOf(tasks), places, bytes, time: now() });
      },
      resultsReleased(run, tasks) {
        const [log, time] = [logs.get(run), now()];
        if (log) for (const { place } of tasks) log.freeTimes[place] = time;
      },
      runEnded: (run) => {
        const log = logs.get(run);
        if (log) this.#ended.push({ ...log, end: now() });
        logs.delete(run);
      },
    };
  }
}
