import type { FinishedTasks, Listener, RunInfo, TaskInfo } from "../scheduler/events.ts";
import { blockOf, keyOf } from "./names.ts";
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

/** One run's results by their tasks' places, in arrays that are made once and keep no graph alive. */
class RunLog {
  readonly #names: string[];
  readonly #blocks: Float64Array;
  readonly #bytes: Float64Array;
  readonly #cacheTimes: Float64Array;
  readonly #freeTimes: Float64Array;
  /** The places in the order in which they were stored. */
  readonly #order: Int32Array;
  #count = 0;

  constructor(size: number) {
    this.#names = new Array<string>(size);
    this.#order = new Int32Array(size);
    this.#blocks = new Float64Array(size);
    this.#bytes = new Float64Array(size);
    this.#cacheTimes = new Float64Array(size);
    this.#freeTimes = new Float64Array(size);
  }

  store({ tasks, results }: FinishedTasks): void {
    const time = now();
    for (let at = 0; at < tasks.length; at++) {
      const { place, layer } = tasks[at];
      if (this.#cacheTimes[place] === 0) this.#order[this.#count++] = place;
      this.#names[place] = layer.name;
      this.#blocks[place] = blockOf(tasks[at]);
      this.#bytes[place] = results[at].bytes;
      this.#cacheTimes[place] = time;
    }
  }

  free(tasks: readonly TaskInfo[]): void {
    const time = now();
    for (const { place } of tasks) this.#freeTimes[place] = time;
  }

  /** @param end When the run ended. */
  *records(end: number): Generator<CacheRecord> {
    for (const place of this.#order.subarray(0, this.#count)) {
      const name = this.#names[place];
      const [cacheTime, freeTime] = [this.#cacheTimes[place], this.#freeTimes[place] || end];
      yield { key: keyOf(name, this.#blocks[place]), name, bytes: this.#bytes[place], cacheTime, freeTime };
    }
  }
}

/** Records how long each result was held. */
export class CacheRecorder extends Recorder {
  /** Records are made only when they are asked for. */
  #unread: Iterable<CacheRecord>[] = [];
  #records: CacheRecord[] = [];

  /** Those of the runs that have ended. */
  get results(): CacheRecord[] {
    for (const records of this.#unread.splice(0)) for (const record of records) this.#records.push(record);
    return this.#records;
  }

  clear(): void {
    [this.#unread, this.#records] = [[], []];
  }

  /** @internal */
  protected start(): Listener {
    const logs = new Map<RunInfo, RunLog>();
    return {
      runStarted: (run) => void logs.set(run, new RunLog(run.tasks.length)),
      tasksFinished: (run, finished) => logs.get(run)?.store(finished),
      resultsReleased: (run, tasks) => logs.get(run)?.free(tasks),
      runEnded: (run) => {
        this.#unread.push(logs.get(run)?.records(now()) ?? []);
        logs.delete(run);
      },
    };
  }
}
