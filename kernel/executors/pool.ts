// A pool of workers that outlives computations, and one run's view of it.
import type { Layer } from "../graph/layer.ts";
import type { BlockStore } from "../memory/store.ts";
import type { JobResult, Lanes } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import type { Crate } from "../shipping/shipment.ts";
import { InlineLane } from "./inline.ts";
import { inputsOfJob } from "./job.ts";
import type { Outbox } from "./outbox.ts";
import { stepsOf } from "./steps.ts";
import { addTask, type FlatTasks, type StepOrder } from "./wire.ts";
import type { Worker } from "./worker.ts";

export class WorkerPool {
  /** By lane. A lane's worker starts at its first use, and again after it has died. */
  readonly workers = new Map<number, Worker>();
  /** The most workers that it has been asked for. */
  size = 1;
  readonly #start: (size: number) => Worker;

  constructor(start: (size: number) => Worker) {
    this.#start = start;
  }

  worker(lane: number): Worker {
    let worker = this.workers.get(lane);
    if (!worker || worker.isDead) this.workers.set(lane, (worker = this.#start(this.size)));
    return worker;
  }

  async end(): Promise<void> {
    const workers = [...this.workers.values()];
    await Promise.all(workers.map((worker) => worker.end()));
  }
}

export class PoolLanes implements Lanes {
  readonly isInline = false;
  readonly #pool: WorkerPool;
  readonly #outbox: Outbox;
  /** By the place of each task: its layer's steps, packed. */
  readonly #steps: (readonly StepOrder[])[];
  /** Those of the layers with several tasks. */
  readonly #ids = new Map<Layer, number>();
  readonly #inUse: Worker[] = [];
  readonly #store: BlockStore;
  /** The lanes whose job is running on this thread. */
  readonly #inline = new Set<number>();

  /** Packs the users' functions at once, so that every task sees their variables as they are now. */
  constructor(
    pool: WorkerPool,
    store: BlockStore,
    readonly count: number,
    outbox: Outbox,
    tasks: readonly Task[],
  ) {
    this.#pool = pool;
    this.#store = store;
    this.#outbox = outbox;
    const shared = new Map<Layer, StepOrder[]>();
    this.#steps = tasks.map(({ layer }) => {
      if (layer.size === 1) return outbox.packSteps(layer);
      if (!shared.has(layer)) {
        shared.set(layer, outbox.packSteps(layer));
        this.#ids.set(layer, outbox.newLayerId());
      }
      return shared.get(layer) as StepOrder[];
    });
  }

  isIdle(lane: number): boolean {
    return !this.#inline.has(lane) && !this.#pool.workers.get(lane)?.isBusy;
  }

  laneOf(slab: number): number | undefined {
    for (const [lane, worker] of this.#pool.workers) {
      if (lane < this.count && this.#store.homes.get(worker)?.slab === slab) return lane;
    }
    return undefined;
  }

  /** A large value travels alone. It is stored from here, since sending it would copy it three times. */
  run(lane: number, job: readonly Task[]): Promise<JobResult> {
    if (job.length > 1 || job[0].layer.kind !== "values") return this.#send(lane, job);
    this.#inline.add(lane);
    return new InlineLane(this.#store, this.#pool.worker(lane).leases.owner)
      .run(lane, job)
      .finally(() => this.#inline.delete(lane));
  }

  async #send(lane: number, job: readonly Task[]): Promise<JobResult> {
    const worker = (this.#inUse[lane] = this.#pool.worker(lane));
    const sent = worker.sent(this.#outbox);
    const inputs = inputsOfJob(job, (input) => worker.prepare(input));
    const crates: Crate[] = [];
    const tasks: FlatTasks = { slots: [], names: [] };
    job.forEach(({ layer, index, place }, at) => {
      const id = layer.size > 1 ? this.#ids.get(layer) : undefined;
      const steps = id !== undefined && sent.layers.has(id) ? [] : this.#steps[place];
      if (id !== undefined) sent.layers.add(id);
      for (const { user } of steps) {
        for (const crate of user?.crates ?? []) {
          if (!sent.crates.has(crate)) crates.push(this.#outbox.crate(crate));
          sent.crates.add(crate);
        }
      }
      addTask(tasks, { layer: id, steps, args: stepsOf(layer).map((step) => step.arg?.(index)), inputs: inputs[at] });
    });
    return await worker.run({ outbox: this.#outbox.id, crates, tasks });
  }

  interrupt(lane: number): void {
    if (!this.#inline.has(lane) && this.#inUse[lane]?.isBusy) this.#inUse[lane].interrupt();
  }
}
