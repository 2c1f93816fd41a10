import { DaskError } from "../base/errors.ts";
import type { BlockStore } from "../memory/store.ts";
import type { Listener } from "../scheduler/events.ts";
import { now, Recorder } from "./recorder.ts";

export interface ResourceSample {
  /** Seconds since 1970. */
  readonly time: number;
  /** The resident memory of this process and its threads, in MB. */
  readonly mem: number;
  /** Their use of processors since the last sample, in per cent of one. */
  readonly cpu: number;
  /** The results that are on disk, in MB. */
  readonly spilled: number;
}

export interface ResourceOptions {
  /** Seconds between samples. 1 unless given. */
  readonly dt?: number;
}

/** Samples memory and processor use. */
export class ResourceRecorder extends Recorder {
  results: ResourceSample[] = [];
  readonly #store: BlockStore;
  readonly #dt: number;

  /** @internal */
  constructor(store: BlockStore, options: ResourceOptions = {}) {
    super();
    const { dt = 1 } = options;
    if (!(dt > 0 && dt < 1e6)) throw new DaskError(`dt must be a positive number of seconds, not ${dt}.`);
    this.#store = store;
    this.#dt = dt;
  }

  clear(): void {
    this.results = [];
  }

  /** @internal */
  protected start(): Listener & Disposable {
    let last: { readonly time: number; readonly busy: number } | undefined;
    const sample = (): void => {
      const { user, system } = process.cpuUsage();
      const [time, busy] = [now(), (user + system) / 1e6];
      const cpu = last && time > last.time ? (100 * (busy - last.busy)) / (time - last.time) : 0;
      this.results.push({ time, mem: process.memoryUsage.rss() / 1e6, cpu, spilled: this.#store.bytesOnDisk / 1e6 });
      last = { time, busy };
    };
    sample();
    const timer = setInterval(sample, 1000 * this.#dt).unref();
    return {
      [Symbol.dispose]() {
        clearInterval(timer);
        sample();
      },
    };
  }
}
