// A pool of workers that outlives computations, and one run's view of it.
import type { Layer } from "../graph/layer.ts";
import type { JobResult, Lanes } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import type { Crate } from "../shipping/shipment.ts";
import { inputsOfJob } from "./job.ts";
import type { StepOrder, TaskOrder } from "./orders.ts";
import type { Outbox } from "./outbox.ts";
import { stepsOf } from "./steps.ts";
import type { Worker } from "./worker.ts";

export class WorkerPool {
  /** By lane. A lane's worker starts at its first use, and again after it has died. */
  readonly workers = new Map<number, Worker>();
  readonly #start: () => Worker;

  constructor(start: () => Worker) {
    this.#start = start;
  }

  worker(lane: number): Worker {
    let worker = this.workers.get(lane);
    if (!worker || worker.isDead) this.workers.set(lane, (worker = this.#start()));
    return worker;
  }

  async end(): Promise<void> {
    const workers = [...this.workers.values()];
    await Promise.all(workers.map((worker) => worker.end()));
  }
}

interface PackedLayer {
  readonly id: number;
  readonly steps: readonly StepOrder[];
}

export class PoolLanes implements Lanes {
  readonly #pool: WorkerPool;
  readonly #outbox: Outbox;
  readonly #layers = new Map<Layer, PackedLayer>();
  readonly #inUse: Worker[] = [];

  /** Packs the users' functions at once, so that every task sees their variables as they are now. */
  constructor(
    pool: WorkerPool,
    readonly count: number,
    outbox: Outbox,
    tasks: readonly Task[],
  ) {
    this.#pool = pool;
    this.#outbox = outbox;
    for (const { layer } of tasks) if (!this.#layers.has(layer)) this.#layers.set(layer, this.#pack(layer));
  }

  #pack(layer: Layer): PackedLayer {
    const steps = stepsOf(layer).map(({ operation, params, user }) => ({
      operation: operation.name,
      params,
      user: user === undefined ? undefined : this.#outbox.pack(user, layer.origin),
    }));
    return { id: this.#outbox.newLayerId(), steps };
  }

  isIdle(lane: number): boolean {
    return !this.#pool.workers.get(lane)?.isBusy;
  }

  async run(lane: number, job: readonly Task[]): Promise<JobResult> {
    const worker = (this.#inUse[lane] = this.#pool.worker(lane));
    const sent = worker.sent(this.#outbox);
    const inputs = inputsOfJob(job, (input) => worker.prepare(input));
    const crates: Crate[] = [];
    const tasks = job.map(({ layer, index }, at): TaskOrder => {
      const { id, steps } = this.#layers.get(layer) as PackedLayer;
      const args = stepsOf(layer).map((step) => step.arg?.(index));
      if (sent.layers.has(id)) return { layer: id, steps: undefined, args, inputs: inputs[at] };
      if (layer.size > 1) sent.layers.add(id);
      for (const crate of steps.flatMap((step) => step.user?.crates ?? [])) {
        if (!sent.crates.has(crate)) crates.push(this.#outbox.crate(crate));
        sent.crates.add(crate);
      }
      return { layer: layer.size > 1 ? id : undefined, steps, args, inputs: inputs[at] };
    });
    return await worker.run({ outbox: this.#outbox.id, crates, tasks });
  }

  interrupt(lane: number): void {
    if (this.#inUse[lane]?.isBusy) this.#inUse[lane].interrupt();
  }
}
