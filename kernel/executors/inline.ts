// The single-threaded executor. It calls the user's own functions on this thread, so breakpoints simply work.
import { setImmediate } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import { Stopped } from "../base/errors.ts";
import { useMemory } from "../compute/runtime/runtime.ts";
import { Leases, type Lender } from "../memory/leases.ts";
import type { BlockStore, Owner } from "../memory/store.ts";
import { adoptResults } from "../scheduler/block.ts";
import type { JobResult, Lanes } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import { inputsOfJob, type JobOutcome, runJob } from "./job.ts";
import { readySteps } from "./steps.ts";
import { storeHere } from "./stored.ts";

const running = new Set<InlineLane>();

export const THIS_THREAD: Owner = {
  get isBusy() {
    return running.size > 0;
  },
  isDead: false,
};

/** Each run has a lane of its own, so a task may await another computation. */
export class InlineLane implements Lanes {
  readonly count = 1;
  readonly isInline = true;
  readonly #store: BlockStore;
  #giveUp: (() => void) | undefined;

  /** @param reader The worker that the results are for, if they are not for this thread's own tasks. */
  constructor(
    store: BlockStore,
    private readonly reader?: Owner,
  ) {
    this.#store = store;
  }

  isIdle(): boolean {
    return this.#giveUp === undefined;
  }

  async run(_lane: number, job: readonly Task[]): Promise<JobResult> {
    // A worker that computes something inside a task stays in the home that it was given.
    const isAtHome = isMainThread && !this.reader;
    const leases = new Leases(this.#store, isAtHome ? THIS_THREAD : this.reader);
    if (isAtHome) useMemory(this.#store.homeOf(THIS_THREAD).memory);
    running.add(this);
    let isGivenUp = false;
    const checkAlive = (): void => {
      if (isGivenUp) throw new Stopped();
    };
    // A task that awaits cannot be ended from outside. It is left to itself, and may store nothing more.
    const { results, times, failure } = await new Promise<JobOutcome>((resolve, reject) => {
      this.#giveUp = () => {
        isGivenUp = true;
        resolve({ results: [], times: [] });
      };
      this.#start(job, leases, checkAlive).then(resolve, reject);
    }).finally(() => running.delete(this));
    this.#giveUp = undefined;
    return { blocks: adoptResults(results, leases), times, failure };
  }

  async #start(job: readonly Task[], leases: Leases, checkAlive: () => void): Promise<JobOutcome> {
    // Timers, and so abort signals, get their turn between jobs.
    await setImmediate();
    checkAlive();
    const lend: Lender["lend"] = (bytes, purpose) => (checkAlive(), leases.lend(bytes, purpose));
    const inputs = inputsOfJob(job, (stored) => stored);
    return runJob({
      size: job.length,
      lender: { slabs: leases.slabs, lend },
      steps: (at) => {
        checkAlive();
        return readySteps(job[at]);
      },
      inputs: (at) => inputs[at],
      store: storeHere(checkAlive),
    });
  }

  interrupt(): void {
    this.#giveUp?.();
  }
}
