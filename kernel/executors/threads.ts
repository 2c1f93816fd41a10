// The threads executor: a pool of workers that outlives computations, and one run's view of it.
import { citeOrigin } from "../base/origin.ts";
import type { Layer } from "../graph/layer.ts";
import type { SlabPool } from "../memory/slabs.ts";
import type { JobResult, Lanes } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import { type Crate, Shipment } from "../shipping/shipment.ts";
import { inputsOfJob } from "./job.ts";
import type { StepOrder, TaskOrder } from "./orders.ts";
import { stepsOf } from "./steps.ts";
import { forTravel } from "./stored.ts";
import { Thread } from "./thread.ts";

export class ThreadPool {
  /** By lane. A lane's thread starts at its first use, and again after it has died. */
  readonly threads = new Map<number, Thread>();
  readonly #slabs: SlabPool;

  constructor(slabs: SlabPool) {
    this.#slabs = slabs;
  }

  thread(lane: number): Thread {
    let thread = this.threads.get(lane);
    if (!thread || thread.isDead) this.threads.set(lane, (thread = new Thread(this.#slabs)));
    return thread;
  }
}

let runs = 0;

export class ThreadLanes implements Lanes {
  readonly #run = runs++;
  readonly #pool: ThreadPool;
  readonly #shipment = new Shipment();
  readonly #layers = new Map<Layer, { readonly id: number; readonly steps: readonly StepOrder[] }>();

  /** Packs the users' functions at once, so that every task sees their variables as they are now. */
  constructor(
    pool: ThreadPool,
    readonly count: number,
    tasks: readonly Task[],
  ) {
    this.#pool = pool;
    for (const { layer } of tasks) {
      if (!this.#layers.has(layer)) this.#layers.set(layer, { id: this.#layers.size, steps: this.#pack(layer) });
    }
  }

  #pack(layer: Layer): StepOrder[] {
    try {
      return stepsOf(layer).map(({ operation, params, user }) => ({
        operation: operation.name,
        params,
        user: user === undefined ? undefined : this.#shipment.pack(user),
      }));
    } catch (error) {
      throw citeOrigin(error, layer.origin);
    }
  }

  isIdle(lane: number): boolean {
    return !this.#pool.threads.get(lane)?.isBusy;
  }

  async run(lane: number, job: readonly Task[]): Promise<JobResult> {
    const thread = this.#pool.thread(lane);
    const sent = thread.sent(this.#run);
    const inputs = inputsOfJob(job, forTravel);
    const crates: Crate[] = [];
    const tasks = job.map(({ layer, index }, at): TaskOrder => {
      const { id, steps } = this.#layers.get(layer) as { id: number; steps: StepOrder[] };
      const args = stepsOf(layer).map((step) => step.arg?.(index));
      if (sent.layers.has(id)) return { layer: id, steps: undefined, args, inputs: inputs[at] };
      if (layer.size > 1) sent.layers.add(id);
      for (const crate of steps.flatMap((step) => step.user?.crates ?? [])) {
        if (!sent.crates.has(crate)) crates.push(this.#shipment.crate(crate));
        sent.crates.add(crate);
      }
      return { layer: layer.size > 1 ? id : undefined, steps, args, inputs: inputs[at] };
    });
    return await thread.run({ run: this.#run, crates, tasks });
  }

  interrupt(lane: number): void {
    this.#pool.threads.get(lane)?.interrupt();
  }

  close(): void {
    for (const thread of this.#pool.threads.values()) thread.forget(this.#run);
  }
}
